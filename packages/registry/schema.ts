import { createRequire } from 'node:module';
import type { Ajv, Options, ValidateFunction } from 'ajv';
import { BoundedCache, isObject, messageOf, within, type Json, type JsonObject } from '#model';

/** Gives the first way in which a value breaks the schema, or `undefined` if it fits. */
export type Validator = (value: unknown) => string | undefined;

const MAX_SCHEMA_CHARACTERS = 2 ** 20;
const MAX_VALIDATION_MS = 2000;
/** Compiled code is many times larger than its schema, so only the recently used is kept. */
const CACHE_ENTRIES = 4096;
const CACHE_CHARACTERS = 8 * 2 ** 20;
/** An instance holds on to all that it has compiled. */
const SCHEMAS_PER_INSTANCE = 128;

/** Patterns such as `\_` are common in real schemas, and legal only without the `u` flag. */
function tolerantRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

// Without `loadSchema`, ajv fetches and reads nothing: a reference that leaves the schema throws.
const OPTIONS: Options = {
  strict: false,
  logger: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  inlineRefs: false,
  multipleOfPrecision: 9,
  code: { optimize: false, regExp: Object.assign(tolerantRegExp, { code: 'tolerantRegExp' }) },
};

class Dialect {
  #metaChecker: Ajv | undefined;
  #shared: Ajv | undefined;
  #sharedUses = 0;

  constructor(readonly ajvModule: string) {}

  compile(schema: JsonObject): ValidateFunction {
    const checker = (this.#metaChecker ??= this.#create(true));
    if (!checker.validateSchema(schema)) {
      throw new Error(checker.errorsText(checker.errors?.slice(0, 1), { dataVar: '#' }));
    }
    return this.#instanceFor(JSON.stringify(schema)).compile(schema);
  }

  /** Schemas can see each other only through `$id`, `$ref` and their kin. Those get an instance. */
  #instanceFor(text: string): Ajv {
    if (text.includes('"$')) return this.#create(text.includes('json-schema.org'));
    if (this.#sharedUses++ % SCHEMAS_PER_INSTANCE === 0) this.#shared = undefined;
    return (this.#shared ??= this.#create(false));
  }

  #create(meta: boolean): Ajv {
    const Class = createRequire(import.meta.url)(this.ajvModule) as typeof Ajv;
    // To ajv, draft-04's `id` is an error; to later dialects it is an unknown keyword.
    return new Class({ ...OPTIONS, meta }).removeKeyword('id');
  }
}

const DEFAULT_DIALECT = 'json-schema.org/draft/2020-12/schema';
const draft07 = new Dialect('ajv');
const DIALECTS = new Map([
  [DEFAULT_DIALECT, new Dialect('ajv/dist/2020.js')],
  ['json-schema.org/draft/2019-09/schema', new Dialect('ajv/dist/2019.js')],
  ['json-schema.org/draft-07/schema', draft07],
  ['json-schema.org/draft-06/schema', draft07],
]);

function compile(text: string): Validator {
  if (text.length > MAX_SCHEMA_CHARACTERS) throw new Error('it is larger than 1 MiB');
  const parsed: unknown = JSON.parse(text);
  if (!isObject(parsed)) throw new Error('it is not a JSON object');
  // With ajv's own `$async` a validator returns a promise, which would read as a pass.
  const { $schema = DEFAULT_DIALECT, $async: _, ...schema } = parsed;
  const dialect = typeof $schema === 'string' && DIALECTS.get($schema.replace(/^\w+:\/\/|#$/g, ''));
  if (!dialect) throw new Error(`its dialect ${JSON.stringify($schema)} is not supported`);
  const validate = dialect.compile(schema);
  // Only patterns and references can make the work grow faster than the value.
  const mayRunAway = /"(pattern|\$ref|\$dynamicRef|\$recursiveRef)/.test(text);
  return (value) => {
    try {
      if (mayRunAway ? within(MAX_VALIDATION_MS, () => validate(value)) : validate(value))
        return undefined;
    } catch (error) {
      return `it cannot be checked: ${messageOf(error)}`;
    }
    const first = validate.errors?.[0];
    return `${first?.instancePath || 'the value'} ${first?.message ?? 'does not fit'}`;
  };
}

const recent = new BoundedCache<Validator>(CACHE_ENTRIES, CACHE_CHARACTERS);

/** The validator of a schema, on its own and in its dialect. Throws if it cannot compile. */
export function validatorOf(schema: Json): Validator {
  return recent.get(JSON.stringify(schema), compile);
}
