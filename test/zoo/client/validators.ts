import { Ajv, type AnySchema, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';

export type Validator = (value: unknown) => boolean;
export type Compiler = (schema: unknown) => Validator;

export const AJV_OPTIONS: Options = {
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  messages: false,
  logger: false,
  code: { optimize: false },
};
const MAX_CACHED = 20_000;

export function dialectOf(schema: unknown): string | undefined {
  return (schema as { $schema?: string } | undefined)?.$schema;
}

/** An instance for this schema alone, so that an `$id` cannot reach another schema. */
export function ajvFor(schema: unknown, extra: Options = {}): Ajv {
  const options = { ...AJV_OPTIONS, ...extra };
  const dialect = dialectOf(schema) ?? '2020-12';
  if (dialect.includes('2020-12')) return new Ajv2020(options);
  if (dialect.includes('2019-09')) return new Ajv2019(options);
  if (/draft-0[67]/.test(dialect)) return new Ajv(options);
  throw new Error(`unsupported dialect ${dialect}`);
}

/** A compiler that works once for each schema text, across connections. */
export function compilerWith(instanceFor: (schema: unknown) => Ajv): Compiler {
  const byText = new Map<string, Validator>();
  return (schema) => {
    const text = JSON.stringify(schema);
    let validator = byText.get(text);
    if (!validator) {
      if (byText.size >= MAX_CACHED) byText.clear();
      validator = instanceFor(schema).compile(schema as AnySchema) as Validator;
      byText.set(text, validator);
    }
    return validator;
  };
}

export const compile = compilerWith(ajvFor);
