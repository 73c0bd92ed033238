import { Checker, type Plan, type Settings } from '#driver';
import type { Report } from '#model';
import { withBaseline, type BaselineOptions } from '#report';
import type { ChildOptions } from './child.js';
import type { ClientSource } from './client-source.js';
import { IsolatedRunner } from './isolated-runner.js';

export interface IsolatedCheckOptions
  extends Omit<Plan, 'baseline'>, BaselineOptions, Settings, ChildOptions {
  /** How many child processes run cases side by side. Default: 1. */
  jobs?: number | undefined;
  /** Every child has loaded the client. */
  onLoaded?(): void;
}

/** Runs a plan with the client in child processes. Rejects if it is aborted while they load it. */
export function checkIsolated(
  source: ClientSource,
  options: IsolatedCheckOptions,
): Promise<Report> {
  const { jobs = 1, signal } = options;
  // In a long run a late crash shows in the next case. A replay has none.
  const lingers = options.scenarios !== undefined;
  const runners = Array.from(
    { length: jobs },
    () => new IsolatedRunner(source, { ...options, lingers }),
  );
  const stop = (): Promise<unknown> => Promise.all(runners.map((runner) => runner.stop()));
  const onAbort = (): void => void stop();
  return withBaseline(options, async (baseline) => {
    signal?.addEventListener('abort', onAbort);
    try {
      await Promise.all(runners.map((runner) => runner.start()));
      options.onLoaded?.();
      return await new Checker(runners, options).check({ ...options, baseline });
    } finally {
      signal?.removeEventListener('abort', onAbort);
      await stop();
    }
  });
}
