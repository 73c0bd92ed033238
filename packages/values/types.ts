import { INVALID_KINDS, isObject, type Json } from '#model';

export type InvalidKind = (typeof INVALID_KINDS)[number];
export type InvalidValues = Partial<Record<InvalidKind, Json>>;

/** Each field is worked out on first use. Every read gives a copy that the caller may change. */
export interface SchemaValues {
  /** False if a reasonable client may fail to compile the schema. There are then no values. */
  readonly compiles: boolean;
  /** Why it does not compile, or why there is no valid value. */
  readonly reason: string | undefined;
  /** `undefined` if none was found; `null` is a value. */
  readonly valid: Json | undefined;
  /** Another valid value, made of things that look missing: 0, "", false, null, [] and {}. */
  readonly oddValid: Json | undefined;
  /** Valid in the schema's own dialect, and invalid in another. */
  readonly dialectValid: Json | undefined;
  readonly invalid: InvalidValues;
  /** `undefined` where right validators may differ. */
  fits(value: Json): boolean | undefined;
  /** The keywords that a value breaks, in the schema's own dialect. */
  breaks(value: Json): string[];
}

/** A schema that has passed its meta-schema, so each keyword has the type that is given here. */
export type Schema = boolean | Keywords;
export interface Keywords {
  [keyword: string]: unknown;
  $id?: string;
  $ref?: string;
  type?: string | string[];
  const?: Json;
  enum?: Json[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  multipleOf?: number;
  pattern?: string;
  format?: string;
  items?: Schema | Schema[];
  contains?: Schema;
  unevaluatedItems?: Schema;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  propertyNames?: Schema;
  unevaluatedProperties?: Schema;
  required?: string[];
}

export function isSchema(value: unknown): value is Schema {
  return typeof value === 'boolean' || isObject(value);
}
