import { createRequire } from 'node:module';
import type * as AjvModule from 'ajv';
import type { Ajv, Options } from 'ajv';
import { BoundedCache, isObject, messageOf, within, type Json, type JsonObject } from '#model';
import { replaceKeywords } from './keywords.js';

/** Gives the first way in which a value breaks the schema, if any. Throws if it cannot tell. */
export type Validator = (value: unknown) => string | undefined;

/** An `inputSchema` is the server's to enforce, so a doubtful one is not worth a refused call. */
export type Use = 'input' | 'output';

const MAX_SCHEMA_MIB = { input: 1, output: 8 };
const MAX_VALIDATION_MS = 2000;
/** Compiled code is many times larger than its schema, so only the recently used is kept. */
const CACHE_ENTRIES = 4096;
const CACHE_CHARACTERS = 8 * 2 ** 20 + 1;
/** An instance holds on to all that it has compiled. */
const SCHEMAS_PER_INSTANCE = 128;

/** Syntax of other languages, such as `\A`, `[[:alpha:]]` or `{,3}`, that would be read as letters. */
const FOREIGN_SYNTAX = /\\(?![bdfnrstuvwxBDSW])[A-Za-z]|\\x\{|\[:\^?\w+:\]|\{,\d+\}/;

/** Patterns such as `\_` are common in real schemas, and legal only without the `u` flag. */
function tolerantRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch (error) {
    if (FOREIGN_SYNTAX.test(pattern.replaceAll('\\\\', ''))) throw error;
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
  code: { optimize: false, regExp: Object.assign(tolerantRegExp, { code: 'tolerantRegExp' }) },
};

class Dialect {
  #metaChecker: Ajv | undefined;
  #shared: Ajv | undefined;
  #sharedUses = 0;

  constructor(readonly ajvModule: string) {}

  assertWellFormed(schema: JsonObject): void {
    const checker = (this.#metaChecker ??= this.#create(true));
    if (!checker.validateSchema(schema)) throw new Error('it breaks the rules of its dialect');
  }

  /** Schemas can see each other only through `$id`, `$ref` and their kin. Those get an instance. */
  instanceFor(text: string): Ajv {
    const unevaluated = text.includes('"unevaluated');
    if (unevaluated || text.includes('"$')) {
      return this.#create(text.includes('json-schema.org'), unevaluated);
    }
    if (this.#sharedUses++ % SCHEMAS_PER_INSTANCE === 0) this.#shared = undefined;
    return (this.#shared ??= this.#create(false));
  }

  #create(meta: boolean, unevaluated = false): Ajv {
    const library = createRequire(import.meta.url)(this.ajvModule) as typeof AjvModule;
    const ajv = new (library.default as unknown as typeof Ajv)({ ...OPTIONS, meta });
    // Keeping track of what has been evaluated makes `anyOf` try every branch.
    ajv.opts.unevaluated &&= unevaluated;
    // To ajv, draft-04's `id` is an error; to later dialects it is an unknown keyword.
    return replaceKeywords(ajv, library).removeKeyword('id');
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

function dialectOf($schema: Json | undefined): Dialect {
  const uri = typeof $schema === 'string' ? $schema : DEFAULT_DIALECT;
  const dialect = DIALECTS.get(uri.replace(/^\w+:\/\/|#$/g, ''));
  if (dialect) return dialect;
  throw new Error(`its dialect ${JSON.stringify(uri.slice(0, 200))} is not supported`);
}

function compile(text: string, use: Use): Validator {
  const mib = MAX_SCHEMA_MIB[use];
  if (text.length > mib * 2 ** 20) throw new Error(`it is larger than ${mib} MiB`);
  const parsed: unknown = JSON.parse(text);
  if (!isObject(parsed)) throw new Error('it is not a JSON object');
  // With ajv's own `$async` a validator returns a promise, which would read as a pass.
  const { $schema, $async: _, ...schema } = parsed;
  const dialect = dialectOf($schema);
  if (use === 'input') dialect.assertWellFormed(schema);
  const validate = dialect.instanceFor(JSON.stringify(schema)).compile(schema);
  // Only patterns and references can make the work grow faster than the value.
  const mayRunAway = /"(pattern|\$ref|\$dynamicRef|\$recursiveRef)/.test(text);
  return (value) => {
    const fits = mayRunAway ? within(MAX_VALIDATION_MS, () => validate(value)) : validate(value);
    if (fits) return undefined;
    const first = validate.errors?.[0];
    return `${first?.instancePath || 'the value'} ${first?.message ?? 'does not fit'}`;
  };
}

const recent = {
  input: new BoundedCache<Validator | string>(CACHE_ENTRIES, CACHE_CHARACTERS),
  output: new BoundedCache<Validator | string>(CACHE_ENTRIES, CACHE_CHARACTERS),
};

/** The validator of a schema, on its own and in its dialect, or the reason why there is none. */
export function validatorOf(schema: Json, use: Use): Validator | string {
  return recent[use].get(JSON.stringify(schema), (text) => {
    try {
      return compile(text, use);
    } catch (error) {
      return messageOf(error);
    }
  });
}
