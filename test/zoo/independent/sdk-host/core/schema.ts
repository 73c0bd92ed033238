import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Json } from './types.js';

function engine(dialect: string, options: Options) {
  if (/\/draft-0[67]\//.test(dialect)) return new Ajv({ ...options, ignoreKeywordsWithRef: true });
  // Ajv keeps `dependencies` in the dialects that dropped it.
  if (dialect.includes('/2019-09/')) return new Ajv2019(options).removeKeyword('dependencies');
  if (dialect.includes('/2020-12/')) return new Ajv2020(options).removeKeyword('dependencies');
  throw new Error(`unsupported dialect ${dialect}`);
}

/** Each schema gets an engine of its own, so that equal `$id`s never meet. */
export function compile(schema: Json, extra: Options = {}): ValidateFunction {
  const { $schema = 'https://json-schema.org/draft/2020-12/schema', $async: _, ...body } = schema;
  const options = {
    strict: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
  };
  return engine(String($schema), { ...options, logger: false, ...extra })
    .removeKeyword('id')
    .compile(body);
}
