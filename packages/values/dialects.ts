import type { Ajv } from 'ajv';
import { createAjv, draft06MetaSchema, type Dialect } from './libraries.js';
import { GiveUp, REASONS } from './limits.js';
import { remembered } from './memo.js';
import type { Schema } from './types.js';

const META_SCHEMAS: Record<Dialect, string> = {
  '2020-12': 'https://json-schema.org/draft/2020-12/schema',
  '2019-09': 'https://json-schema.org/draft/2019-09/schema',
  'draft-07': 'http://json-schema.org/draft-07/schema',
  'draft-06': 'http://json-schema.org/draft-06/schema',
};

export function dialectOf(schema: Schema): Dialect {
  const declared = typeof schema === 'boolean' ? undefined : schema.$schema;
  if (declared === undefined) return '2020-12';
  for (const [dialect, uri] of Object.entries(META_SCHEMAS)) {
    if (declared === uri || declared === `${uri}#`) return dialect as Dialect;
  }
  throw new GiveUp(REASONS.dialect);
}

export const isDraft = (dialect: Dialect): boolean => dialect.startsWith('draft');

// Compiling a meta-schema costs as much as a hundred ordinary schemas, so it is done once.
const checkers = new Map<Dialect, Ajv>();

export function checkAgainstMetaSchema(schema: Schema, dialect: Dialect): void {
  const checker = remembered(checkers, dialect, () => {
    const ajv = createAjv(dialect, { validateSchema: false, code: { optimize: false } });
    return dialect === 'draft-06' ? ajv.addMetaSchema(draft06MetaSchema()) : ajv;
  });
  if (!checker.validate(META_SCHEMAS[dialect], schema)) throw new GiveUp(REASONS.invalid);
}

/** Keywords that ajv acts on although the dialect does not have them. */
export const FOREIGN_KEYWORDS: Record<Dialect, string[]> = {
  '2020-12': ['nullable', 'dependencies', '$recursiveRef'],
  '2019-09': ['nullable', 'dependencies', '$dynamicRef'],
  'draft-07': ['nullable'],
  'draft-06': ['nullable', 'if', 'then', 'else'],
};

/** A schema with none of these, and no array under `items`, means the same in every dialect. */
export const NEWER_KEYWORDS = [
  'prefixItems',
  'dependentRequired',
  'dependentSchemas',
  'minContains',
  'maxContains',
  'unevaluatedItems',
  'unevaluatedProperties',
  '$dynamicRef',
  '$recursiveRef',
];
