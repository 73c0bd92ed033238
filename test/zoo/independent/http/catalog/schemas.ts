import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Json } from '../types.js';

/** Throws on a value that does not fit. */
export type Check = (value: unknown) => void;

const OPTIONS = {
  strict: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  logger: false,
} as const;

function ajvFor(dialect = 'https://json-schema.org/draft/2020-12/schema') {
  if (dialect.includes('/draft/2020-12/')) return new Ajv2020(OPTIONS);
  if (dialect.includes('/draft/2019-09/')) return new Ajv2019(OPTIONS);
  if (/\/draft-0[67]\//.test(dialect)) return new Ajv({ ...OPTIONS, ignoreKeywordsWithRef: true });
  throw new Error(`unsupported dialect ${dialect}`);
}

const compiled = new WeakMap<Json, Check>();

/** Each schema gets an Ajv of its own, so that equal `$id`s never meet. Throws if it cannot compile. */
export function checkFor(schema: Json): Check {
  const known = compiled.get(schema);
  if (known) return known;
  const ajv = ajvFor(schema.$schema);
  const fits = ajv.compile(schema);
  const check: Check = (value) => {
    if (value === undefined) throw new Error('the result has no structuredContent');
    if (!fits(value)) throw new Error(ajv.errorsText(fits.errors));
  };
  compiled.set(schema, check);
  return check;
}
