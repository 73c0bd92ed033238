import timers from 'node:timers';

// Taken at load, so that a test's fake timers stop neither a wire nor the driver's watchdog.
const { setImmediate, setInterval, setTimeout, clearInterval, clearTimeout } = timers;

/** Resolves once every pending microtask has run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Once `signal` aborts, it never resolves and holds no timer. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    signal?.addEventListener('abort', () => clearTimeout(timer));
  });
}

/** Calls `tick` every `ms` until the returned function is called. */
export function every(ms: number, tick: () => void): () => void {
  const timer = setInterval(tick, ms);
  return () => clearInterval(timer);
}
