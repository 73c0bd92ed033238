import { BoundedCache } from '#model';
import { once } from './memo.js';
import { SchemaDocument } from './document.js';
import { findInvalid } from './invalid.js';
import { GiveUp, LIMITS, REASONS, isTooDeep } from './limits.js';
import { Panel } from './panel.js';
import { isSchema, type Schema, type SchemaValues } from './types.js';
import { findDialectValid, findOddValid, findValid } from './valid.js';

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
  const refusal = once(() => {
    const panel = compiled();
    return typeof panel === 'string' ? panel : undefined;
  });
  const withPanel = <Result>(use: (panel: Panel) => Result): Result | undefined => {
    const panel = refusal() ?? compiled();
    return typeof panel === 'string' ? undefined : use(panel);
  };
  const valid = once(() => withPanel(findValid));
  const invalid = once(() => withPanel((panel) => findInvalid(panel, valid())) ?? {});
  const dialectValid = once(() => withPanel(findDialectValid));
  const oddValid = once(() => {
    const plain = valid();
    return plain === undefined ? undefined : withPanel((panel) => findOddValid(panel, plain));
  });
  return {
    get compiles() {
      return refusal() === undefined;
    },
    get reason() {
      return refusal() ?? (valid() === undefined ? REASONS.noValue : undefined);
    },
    get valid() {
      return structuredClone(valid());
    },
    get oddValid() {
      return structuredClone(oddValid());
    },
    get dialectValid() {
      return structuredClone(dialectValid());
    },
    get invalid() {
      return structuredClone(invalid());
    },
    breaks: (value) => withPanel((panel) => panel.keywordsBrokenBy(value)) ?? [],
    fits(value) {
      const opinion = withPanel((panel) => panel.opinionOf(value));
      return opinion === 'valid' || opinion === 'invalid' ? opinion === 'valid' : undefined;
    },
  };
}

// Validators weigh about a hundred times as much as the values that they confirmed.
const panels = new BoundedCache<Panel | string>(200, 2 * LIMITS.schemaSize);
const known = new BoundedCache<SchemaValues>(5_000, 8 * LIMITS.schemaSize);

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
  return known.get(text, () => lazyValues(() => panels.get(text, compile)));
}
