import { createRequire } from 'node:module';
import type { Ajv, Options } from 'ajv';
import type RandExp from 'randexp';

// Loaded on first use: ajv alone would double the time that importing the kit takes.
const require = createRequire(import.meta.url);

export type Dialect = '2020-12' | '2019-09' | 'draft-07' | 'draft-06';

const AJV_MODULES: Record<Dialect, string> = {
  '2020-12': 'ajv/dist/2020.js',
  '2019-09': 'ajv/dist/2019.js',
  'draft-07': 'ajv',
  'draft-06': 'ajv',
};

export function createAjv(dialect: Dialect, options: Options): Ajv {
  const Engine = require(AJV_MODULES[dialect]) as typeof Ajv;
  return new Engine({ strict: false, logger: false, messages: false, ...options });
}

export function addFormats(ajv: Ajv): void {
  (require('ajv-formats') as (ajv: Ajv) => void)(ajv);
}

export function draft06MetaSchema(): object {
  return require('ajv/dist/refs/json-schema-draft-06.json') as object;
}

export function createRandExp(pattern: string): RandExp {
  return new (require('randexp') as typeof RandExp)(pattern);
}
