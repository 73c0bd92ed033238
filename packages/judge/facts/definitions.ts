import {
  LAST_LEGACY,
  MODERN,
  headerParameters,
  isObject,
  isOddName,
  needsTask,
  type Item,
  type Json,
  type JsonObject,
  type ListKind,
  type Revision,
} from '#model';

/** What decides how much a client owes to a definition. */
export interface Terms {
  revision: Revision;
  /** By item key: the schemas that the driver could not compile. */
  uncompilable: Map<string, Set<string>>;
}

function isObjectSchema(schema: Json | undefined, revision: Revision): boolean {
  if (!isObject(schema) || schema.type !== 'object') return false;
  const { properties = {} } = schema;
  return isObject(properties) && (revision >= MODERN || Object.values(properties).every(isObject));
}

function isMalformedTool(tool: JsonObject, revision: Revision): boolean {
  const { inputSchema, outputSchema } = tool;
  if (!isObjectSchema(inputSchema, revision)) return true;
  if (revision >= MODERN && !headerParameters(tool)) return true;
  if (outputSchema === undefined) return false;
  return revision >= MODERN ? !isObject(outputSchema) : !isObjectSchema(outputSchema, revision);
}

const TEXT_FIELDS = ['title', 'description', 'mimeType'];
const OBJECT_FIELDS = ['annotations', 'execution', '_meta'];

function hasMistypedField(definition: JsonObject): boolean {
  const isNot = (fits: (value: Json) => boolean) => (field: string) =>
    definition[field] !== undefined && !fits(definition[field]);
  return (
    typeof definition.name !== 'string' ||
    TEXT_FIELDS.some(isNot((value) => typeof value === 'string')) ||
    OBJECT_FIELDS.some(isNot(isObject)) ||
    ['icons', 'arguments'].some(isNot(Array.isArray))
  );
}

/** Whether the definition breaks the protocol or has a schema that cannot compile. */
export function isFlawed(item: Item, list: ListKind, terms: Terms): boolean {
  if (item.identity === '') return true;
  if (item.madeUp) return false;
  if (terms.uncompilable.has(item.key) || hasMistypedField(item.definition)) return true;
  return list === 'tools' && isMalformedTool(item.definition, terms.revision);
}

const schemasOf = ({ madeUp, definition }: Item): JsonObject[] =>
  madeUp ? [] : [definition.inputSchema, definition.outputSchema].filter(isObject);

export const declaresDialect = (item: Item): boolean =>
  schemasOf(item).some((schema) => schema.$schema !== undefined);

/** Only 2020-12 must be supported, and only since 2025-11-25. */
export function hasOptionalDialect(item: Item, { revision }: Terms): boolean {
  return schemasOf(item).some(
    ({ $schema }) =>
      typeof $schema === 'string' && (revision < LAST_LEGACY || !$schema.includes('2020-12')),
  );
}

/** Whether a right client may leave the item out of its list. */
export function mayOmit(item: Item, list: ListKind, terms: Terms): boolean {
  return (
    isFlawed(item, list, terms) || needsTask(item.definition) || hasOptionalDialect(item, terms)
  );
}

export const schemaIds = (item: Item): string[] =>
  schemasOf(item).flatMap(({ $id }) => (typeof $id === 'string' ? $id : []));

export const hasOddName = ({ definition }: Item): boolean => isOddName(definition.name);
