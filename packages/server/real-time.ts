import timers from 'node:timers';

// Taken at load, so that a test's fake timers stop neither a wire nor the driver's watchdog.
const { setImmediate, setInterval, setTimeout, clearInterval } = timers;

/** Resolves once every pending microtask has run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Calls `tick` every `ms` until the returned function is called. */
export function every(ms: number, tick: () => void): () => void {
  const timer = setInterval(tick, ms);
  return () => clearInterval(timer);
}
