// The guard's own process; see guard.ts.
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { Leftover } from './guard.js';
import { killTree } from './kill.js';
import { removeFolder } from './temp-folder.js';

// A supervisor may signal every process of a run, and this one has to be the last.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

const leftovers = new Map<number, Leftover>();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, leftover } = JSON.parse(line) as { id: number; leftover?: Leftover };
  if (leftover) leftovers.set(id, leftover);
  else leftovers.delete(id);
}

const trees = [...leftovers.values()].filter((leftover) => 'pid' in leftover);
await Promise.all(trees.map(({ pid, graceMs }) => setTimeout(graceMs, pid).then(killTree)));
// Only now, when nothing writes to them any more.
const folders = [...leftovers.values()].filter((leftover) => 'folder' in leftover);
await Promise.allSettled(folders.map(({ folder }) => removeFolder(folder)));
