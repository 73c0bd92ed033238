// A thread of the child process. It keeps running when the client blocks the main thread.
import { Socket } from 'node:net';
import { workerData } from 'node:worker_threads';
import { LIFELINE_FD } from './child-protocol.js';
import { killTree } from './process-tree.js';
import { ALLOWANCE, BEATS, StallClock, TICK_MS, cpuMs } from './stall-clock.js';

/** How long the main thread gets to stop the client by itself once the parent is gone. */
const ORPHAN_GRACE_MS = 1000;

const shared = workerData as Int32Array;

const lifeline = new Socket({ fd: LIFELINE_FD, readable: true, writable: true });
lifeline.on('error', () => {});
lifeline.on('close', () => setTimeout(() => killTree(process.pid), ORPHAN_GRACE_MS));
lifeline.resume();

const clock = new StallClock();
setInterval(() => {
  const stalledMs = clock.tick({
    beats: Atomics.load(shared, BEATS),
    cpuMs: cpuMs(),
    wallMs: performance.now(),
  });
  const allowance = Atomics.load(shared, ALLOWANCE);
  if (allowance > 0 && stalledMs > allowance) lifeline.write('!');
}, TICK_MS);
