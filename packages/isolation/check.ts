import { fileURLToPath } from 'node:url';
import { Checker } from '#driver';
import { UsageError, type CheckPlan, type CheckSettings, type Report } from '#model';
import { isFile, safeText, withBaseline } from '#report';
import type { ChildOptions } from './child.js';
import type { ClientSource } from './client-source.js';
import { IsolatedRunner } from './isolated-runner.js';

const MAX_JOBS = 64;

export interface IsolatedCheckOptions extends CheckPlan, CheckSettings, ChildOptions {
  /** How many child processes run cases side by side. Default: 1. */
  jobs?: number | undefined;
  /** Every child has loaded the client. */
  onLoaded?(): void;
}

/** Runs a plan with the client in child processes. Rejects if it is aborted while they load it. */
export async function checkIsolated(
  source: ClientSource,
  options: IsolatedCheckOptions,
): Promise<Report> {
  const { jobs = 1, signal } = options;
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > MAX_JOBS) {
    throw new UsageError(`jobs: expected a whole number from 1 to ${MAX_JOBS}, but got ${jobs}`);
  }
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

/** `checkIsolated` for a path or a file URL. All that the client prints goes to stderr. */
export async function checkAdapterFile(
  file: string | URL,
  options: Omit<IsolatedCheckOptions, keyof ChildOptions>,
): Promise<Report> {
  const given = String(file);
  const path = given.startsWith('file:') ? fileURLToPath(given) : given;
  if (!isFile(path)) throw new UsageError(`${path}: no such adapter file`);
  const onOutput = (line: string): boolean => {
    process.stderr.write(`${safeText(line)}\n`);
    return true;
  };
  // Node's options here are a test runner's or a debugger's, and may not even allow a file.
  return checkIsolated({ kind: 'file', path }, { ...options, onOutput, execArgv: [] });
}
