import { Waits } from '#driver';
export interface Row {
  what: string;
  figure: string;
  goal?: string;
  met?: boolean;
}

export const CASE_OPTIONS = new Waits({}).options('usual');

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] as number;

/** The CPU time of this process during `work`, in ms. Less noisy than the clock on a shared machine. */
export async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export async function wallMs(work: () => unknown): Promise<number> {
  const before = performance.now();
  await work();
  return performance.now() - before;
}

/** The median cost of each contender. They take turns, so that noise hits all alike; the first round warms up. */
export async function compare<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds, repeats, clock = cpuMs }: { rounds: number; repeats: number; clock?: typeof cpuMs },
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders);
  const costs = entries.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, [, work]] of entries.entries()) {
      const total = await clock(async () => {
        for (let repeat = 0; repeat < repeats; repeat++) await work();
      });
      if (round > 0) costs[index]?.push(total / repeats);
    }
  }
  return Object.fromEntries(
    entries.map(([name], index) => [name, median(costs[index] ?? [])]),
  ) as Record<Name, number>;
}

const ms = (value: number): string => `${Number(value.toPrecision(3))} ms`;

/** A row for "`ours` is at least `goal` times cheaper than `theirs`". */
export function cheaper(what: string, ours: number, theirs: number, goal: number): Row {
  const ratio = theirs / ours;
  return {
    what,
    figure: `${ratio.toFixed(1)}x (${ms(ours)} against ${ms(theirs)})`,
    goal: `at least ${goal}x`,
    met: ratio >= goal,
  };
}

/** A row for "`ours` is at most `goal` times `base`". */
export function within(what: string, ours: number, base: number, goal: number): Row {
  const ratio = ours / base;
  return {
    what,
    figure: `${ratio.toFixed(2)}x (${ms(ours)} against ${ms(base)})`,
    goal: `at most ${goal}x`,
    met: ratio <= goal,
  };
}
