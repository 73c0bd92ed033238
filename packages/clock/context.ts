import { AsyncLocalStorage } from 'node:async_hooks';
import type { Activity } from './activity.js';
import type { Timeline } from './timeline.js';

/** What belongs to the code of one case, however far its callbacks lead. */
export const context = new AsyncLocalStorage<
  { timeline: Timeline; activity: Activity } | undefined
>();

/** Runs the kit's own work apart from any case, so that it stays on real time. */
export function outside<Result>(work: () => Result): Result {
  return context.getStore() ? context.run(undefined, work) : work();
}
