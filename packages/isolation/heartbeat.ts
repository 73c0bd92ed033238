import { Worker } from 'node:worker_threads';
import { ALLOWANCE, BEATS, TICK_MS } from './stall-clock.js';

/** Starts the watchdog thread, and returns the means to set how long this thread may stall. */
export function startHeartbeat(): (allowanceMs: number) => void {
  const shared = new Int32Array(new SharedArrayBuffer(8));
  const beat = (): number => Atomics.add(shared, BEATS, 1);
  const entry = new URL('./watchdog-main.js', import.meta.url);
  new Worker(entry, { workerData: shared, execArgv: [] }).unref();
  setInterval(beat, TICK_MS).unref();
  return (allowanceMs) => {
    beat();
    Atomics.store(shared, ALLOWANCE, Math.min(allowanceMs, 2 ** 31 - 1));
  };
}
