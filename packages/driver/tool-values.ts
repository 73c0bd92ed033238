import { isObject, madeUpResult, type Item, type Json } from '#model';
import { valuesOf, type SchemaValues } from '#values';

const KNOWN = {
  compiles: true,
  reason: undefined,
  valid: undefined,
  oddValid: undefined,
  dialectValid: undefined,
  breaks: () => [],
};

/** The made-up schemas are known, so their values need no validator. A test holds them to ajv. */
function madeUpOutput(name: string): SchemaValues {
  const valid = madeUpResult(name);
  const breaks = (result: Json): string[] => {
    if (!isObject(result)) return ['type'];
    const { value, tool = name, ...extra } = result;
    return [
      value === undefined && 'required',
      Object.keys(extra).length > 0 && 'additionalProperties',
      ((value !== undefined && !Number.isInteger(value)) || typeof tool !== 'string') && 'type',
      tool !== name && 'enum',
    ].filter((keyword) => keyword !== false);
  };
  return {
    ...KNOWN,
    valid,
    oddValid: { value: 0 },
    invalid: {
      'wrong-type': { ...valid, value: 'not-an-integer' },
      coercible: { ...valid, value: '1' },
      'extra-field': { ...valid, extra: true },
      'missing-field': { tool: name },
      constraint: { ...valid, tool: `not ${name}` },
    },
    breaks,
    fits: (result) => breaks(result).length === 0,
  };
}

const MADE_UP_INPUT: SchemaValues = {
  ...KNOWN,
  valid: { query: 'text' },
  invalid: { 'wrong-type': { query: { not: 'text' } } },
  fits: (value) =>
    isObject(value) && (value.query === undefined || typeof value.query === 'string'),
};

const ANYTHING: SchemaValues = { ...KNOWN, invalid: {}, fits: () => true };

export interface ToolValues {
  input: SchemaValues;
  /** Without an `outputSchema`, everything fits. */
  output: SchemaValues;
  hasSchema: boolean;
}

export function toolValues({ madeUp, identity, definition }: Item): ToolValues {
  if (madeUp) return { input: MADE_UP_INPUT, output: madeUpOutput(identity), hasSchema: true };
  const { inputSchema = {}, outputSchema } = definition;
  const hasSchema = outputSchema !== undefined;
  return {
    input: valuesOf(inputSchema),
    output: hasSchema ? valuesOf(outputSchema) : ANYTHING,
    hasSchema,
  };
}

/** Whether a result fits a tool. One without `structuredContent` fits only a tool without a schema. */
export function resultFits(
  { output, hasSchema }: ToolValues,
  content: Json | undefined,
): boolean | undefined {
  if (!output.compiles) return undefined;
  return content === undefined ? !hasSchema : output.fits(content);
}
