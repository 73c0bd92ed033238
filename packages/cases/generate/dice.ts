import type { Random } from 'fast-check';

/** Choices drawn from fast-check's seeded source. */
export class Dice {
  constructor(private readonly random: Random) {}

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    return this.random.nextInt(min, max);
  }

  chance(percent: number): boolean {
    return this.between(0, 99) < percent;
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.between(0, values.length - 1)] as Value;
  }

  /** A copy of `values` with `added` at a random place. */
  insert<Value>(values: Value[], added: Value): Value[] {
    return values.toSpliced(this.between(0, values.length), 0, added);
  }
}
