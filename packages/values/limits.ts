export const LIMITS = {
  /** Characters of a schema's JSON text. */
  schemaSize: 1_000_000,
  /** Levels of JSON nesting, in a schema or a value. */
  nesting: 100,
  subschemas: 5_000,
  /** Subschemas once each reference is replaced by its target. */
  expandedSubschemas: 100_000,
  /** References followed in one validation. */
  referenceSteps: 20_000,
  /** Different regular expressions in one schema. */
  patterns: 500,
  /** One match of one pattern. A sound pattern needs microseconds. */
  patternMs: 250,
  /** Of a value that is made: characters in a string, members of an array or object, and levels. */
  stringLength: 10_000,
  members: 1_000,
  valueDepth: 24,
  /** The deepest level at which an invalid value has its fault. */
  faultDepth: 6,
  /** Work spent on the search for one value: about one step for each part made or checked. */
  searchSteps: 50_000,
} as const;

export const REASONS = {
  notASchema: 'the schema is not a JSON object or a boolean',
  dialect: 'the schema declares an unknown dialect',
  invalid: 'the schema is not valid in its dialect',
  reference: 'the schema has a $ref that does not resolve within it',
  loop: 'the schema refers to itself without end',
  pattern: 'the schema has a pattern that common validators cannot compile',
  slowPattern: 'the schema has a pattern that takes too long to match',
  async: 'the schema asks for asynchronous validation',
  tooLarge: 'the schema is past the limits on size, depth or cost',
  refused: 'ajv cannot compile the schema',
  noValue: 'no value was found that every validator accepts',
} as const;

/** Ends the work on a schema, or one search or validation. The message is one of `REASONS`. */
export class GiveUp extends Error {}

/** The result of `work`, or `undefined` if it gave up. */
export function unlessGivenUp<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    // A RangeError is a full stack: references can nest far deeper than the text of a schema does.
    if (error instanceof GiveUp || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Searches count steps instead of time, so that a result is the same on every machine. */
export class Budget {
  constructor(
    private left: number,
    private readonly reason: string = REASONS.tooLarge,
  ) {}

  spend(steps = 1): void {
    this.left -= steps;
    if (this.left < 0) throw new GiveUp(this.reason);
  }
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= LIMITS.nesting || Object.values(value).some((part) => isTooDeep(part, depth + 1));
}
