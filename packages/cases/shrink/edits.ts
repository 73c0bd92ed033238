import type { Fault, Scenario, TriggeredChange } from '#model';

/** Ranges of a list to try without: halves, then quarters, down to single elements. */
export function* chunks(length: number): Generator<[start: number, count: number]> {
  for (let size = Math.ceil(length / 2); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    // In a long list one small chunk is as good as another, so only the outer ones are tried.
    const starts = Array.from(
      { length: Math.ceil(length / size) },
      (_, index) => index * size,
    ).reverse();
    const tried = starts.length > 12 ? [...starts.slice(0, 2), ...starts.slice(-2)] : starts;
    for (const start of tried) yield [start, Math.min(size, length - start)];
  }
}

/** One change to a private copy of a scenario, which is given as `draft`. */
export type Edit = (draft: Scenario) => unknown;

export const drop = (owner: object | undefined, key: string): boolean =>
  Reflect.deleteProperty(owner ?? {}, key);

export function triggersOf({ changes = [], faults = [] }: Scenario): (TriggeredChange | Fault)[] {
  return [...changes, ...faults];
}
