import { SchemaDocument } from './document.js';
import { findInvalid } from './invalid.js';
import { GiveUp, LIMITS, REASONS, isTooDeep } from './limits.js';
import { Panel } from './panel.js';
import { isSchema, type Schema, type SchemaValues } from './types.js';
import { findOddValid, findValid } from './valid.js';

function once<Result>(compute: () => Result): () => Result {
  let box: { result: Result } | undefined;
  return () => (box ??= { result: compute() }).result;
}

/** The validators of a schema, or the reason why it has none. */
function compile(text: string): Panel | string {
  const schema = JSON.parse(text) as Schema;
  if (isTooDeep(schema)) return REASONS.tooLarge;
  try {
    return new Panel(new SchemaDocument(schema));
  } catch (error) {
    if (error instanceof GiveUp) return error.message;
    if (error instanceof RangeError) return REASONS.tooLarge;
    throw error;
  }
}

function lazyValues(compiled: () => Panel | string): SchemaValues {
  const withPanel = <Result>(use: (panel: Panel) => Result): Result | undefined => {
    const panel = compiled();
    return typeof panel === 'string' ? undefined : use(panel);
  };
  const valid = once(() => withPanel(findValid));
  const invalid = once(() => withPanel((panel) => findInvalid(panel, valid())) ?? {});
  const oddValid = once(() => {
    const plain = valid();
    return plain === undefined ? undefined : withPanel((panel) => findOddValid(panel, plain));
  });
  return {
    get compiles() {
      return typeof compiled() !== 'string';
    },
    get reason() {
      const panel = compiled();
      if (typeof panel === 'string') return panel;
      return valid() === undefined ? REASONS.noValue : undefined;
    },
    get valid() {
      return structuredClone(valid());
    },
    get oddValid() {
      return structuredClone(oddValid());
    },
    get invalid() {
      return structuredClone(invalid());
    },
    fits(value) {
      const opinion = withPanel((panel) => panel.opinionOf(value));
      return opinion === 'valid' || opinion === 'invalid' ? opinion === 'valid' : undefined;
    },
  };
}

const CACHE = { schemas: 1_000, characters: 4_000_000 };
const cache = new Map<string, SchemaValues>();
let cachedCharacters = 0;

function remember(text: string, values: SchemaValues): void {
  cache.set(text, values);
  cachedCharacters += text.length;
  for (const oldest of cache.keys()) {
    if (cache.size <= CACHE.schemas && cachedCharacters <= CACHE.characters) break;
    cache.delete(oldest);
    cachedCharacters -= oldest.length;
  }
}

/** Valid and invalid values for a JSON Schema, each confirmed by ajv. The same on every call. */
export function valuesOf(schema: unknown): SchemaValues {
  if (!isSchema(schema)) return lazyValues(() => REASONS.notASchema);
  let text: string;
  try {
    text = JSON.stringify(schema);
  } catch (error) {
    return lazyValues(() => (error instanceof RangeError ? REASONS.tooLarge : REASONS.notASchema));
  }
  if (text.length > LIMITS.schemaSize) return lazyValues(() => REASONS.tooLarge);
  let values = cache.get(text);
  if (!values) remember(text, (values = lazyValues(once(() => compile(text)))));
  return values;
}
