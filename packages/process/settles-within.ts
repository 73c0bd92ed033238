import { setTimeout } from 'node:timers/promises';

/** Waits for a promise, but no longer than `ms` of real time. Tells whether it settled. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  const late = setTimeout(ms, false, { signal: timer.signal });
  try {
    return await Promise.race([Promise.allSettled([promise]).then(() => true), late]);
  } finally {
    timer.abort();
  }
}
