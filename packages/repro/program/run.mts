import { log } from './replay.mjs';
import type { Outcome } from './types.mjs';

declare function fault(error?: unknown): never;

/** Runs one operation of the client, and notes what the server saw meanwhile. */
export async function attempt<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  const start = log.length;
  try {
    return { value: await work(), seen: log.slice(start), end: log.length };
  } catch (error) {
    if (/client\.\w+ is not a function/.test(String(error))) stop(2, String(error));
    return { error: String(error), seen: log.slice(start), end: log.length };
  }
}

export function stop(status: number, message: string, error: unknown = ''): never {
  console.log(message, error);
  return process.off('exit', fault).exit(status);
}

/** Ends a run without a fault. That is a pass only if the client got as far as a list. */
export function pass(error?: string): never {
  if (log.some(({ method }) => method.endsWith('/list'))) stop(0, 'The fault did not show.', error);
  stop(2, 'The client never asked for a list, so nothing was tested.', error);
}

/** Calls `check` after each request that reaches a server. */
export function onRequest(check: () => void): void {
  log.push = (...entries) => {
    queueMicrotask(check);
    return Array.prototype.push.apply(log, entries);
  };
}

/** The cursor that last led to a page, counted from 1. */
export const cursorTo = (method: string, page: number): unknown =>
  log.findLast((one) => one.server === 0 && one.method === method && one.reply?.page === page - 1)
    ?.reply?.result?.nextCursor;
