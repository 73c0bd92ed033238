// A thread of the child process. It keeps running when the client blocks the main thread.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { ALARM_FD } from './child-protocol.js';
import { ALLOWANCE, BEATS, StallClock, TICK_MS, cpuMs } from './stall-clock.js';

const shared = workerData as Int32Array;
const clock = new StallClock();
const watch = setInterval(() => {
  const stalledMs = clock.tick({
    beats: Atomics.load(shared, BEATS),
    cpuMs: cpuMs(),
    wallMs: performance.now(),
  });
  const allowance = Atomics.load(shared, ALLOWANCE);
  if (allowance === 0 || stalledMs <= allowance) return;
  clearInterval(watch);
  writeSync(ALARM_FD, '!');
}, TICK_MS);
