import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Json } from './peer.js';

const options = {
  strict: false,
  logger: false,
  validateFormats: false,
  validateSchema: false,
  ownProperties: true,
} as const;
const dialect = (create: () => Ajv | Ajv2019 | Ajv2020) => ({ create, checker: create() });
const DEFAULT = 'json-schema.org/draft/2020-12/schema';
const DIALECTS = new Map([
  [DEFAULT, dialect(() => new Ajv2020(options))],
  ['json-schema.org/draft/2019-09/schema', dialect(() => new Ajv2019(options))],
  [
    'json-schema.org/draft-07/schema',
    dialect(() => new Ajv({ ...options, ignoreKeywordsWithRef: true })),
  ],
]);

/** Each schema gets a compiler of its own, so equal `$id`s never meet. `$async` is Ajv's word, not JSON Schema's. */
export function compileSchema({
  $schema = DEFAULT,
  $async: _async,
  ...schema
}: Json): ValidateFunction {
  const found = DIALECTS.get(String($schema).replace(/^https?:\/\/|#$/g, ''));
  if (!found) throw new Error(`unsupported dialect ${$schema}`);
  if (!found.checker.validateSchema(schema))
    throw new Error(`invalid schema: ${found.checker.errorsText()}`);
  return found.create().compile(schema);
}
