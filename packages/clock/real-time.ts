import timers from 'node:timers';
import { outside } from './context.js';

// Taken at load, so that neither a virtual clock nor a test's fake timers can stop the kit itself.
export const { setImmediate, setInterval, setTimeout, clearInterval, clearTimeout } = timers;
export const realNow = performance.now.bind(performance);

/** Resolves once every pending microtask has run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Once `signal` aborts, it never resolves and holds no timer. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = outside(() => setTimeout(resolve, ms));
    signal?.addEventListener('abort', () => clearTimeout(timer));
  });
}

/** Calls `tick` every `ms` until the returned function is called. */
export function every(ms: number, tick: () => void): () => void {
  const timer = outside(() => setInterval(tick, ms));
  return () => clearInterval(timer);
}
