// The guard's own process; see guard.ts.
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { Leftover } from './guard.js';
import { killTree } from './kill.js';

const leftovers = new Map<number, Leftover>();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, leftover } = JSON.parse(line) as { id: number; leftover?: Leftover };
  if (leftover) leftovers.set(id, leftover);
  else leftovers.delete(id);
}

await Promise.all(
  [...leftovers.values()].map(({ pid, graceMs }) => setTimeout(graceMs, pid).then(killTree)),
);
