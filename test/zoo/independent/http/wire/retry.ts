import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from '../types.js';

export type Patience = {
  attempts: number;
  baseMs: number;
  when?: (error: Failure) => boolean;
  counts?: (error: Failure) => boolean;
};

export const isBusy = ({ status }: Failure) => status === 429 || status === 503;

/** Exponential back-off with jitter. It honours a Retry-After of up to 30 s, and gives up on a longer one. */
export async function retry<T>(
  patience: Patience,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const { attempts, baseMs, when = () => true, counts = () => true } = patience;
  for (let failed = 0; ;) {
    try {
      return await work();
    } catch (thrown) {
      const error = thrown as Failure;
      const backOff = baseMs * 2 ** failed * (0.75 + Math.random() / 2);
      const asked = error.retryAfterMs ?? 0;
      if (counts(error)) failed += 1;
      if (signal.aborted || error.final || !when(error) || failed >= attempts || asked > 30_000)
        throw error;
      await sleep(Math.ceil(Math.max(backOff, asked)), undefined, { signal });
    }
  }
}
