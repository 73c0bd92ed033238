import { setMaxListeners } from 'node:events';
import type { Progress } from '#driver';
import { createChecker, type CheckPlan } from '#kit';
import type { Report } from '#model';
import type { CheckOptions } from './check.js';
import type { ClientSource } from './child-protocol.js';
import { IsolatedRunner } from './isolated-runner.js';
import { Status } from './status.js';

export type RunOptions = Pick<CheckOptions, 'jobs' | 'rule' | 'settleMs' | 'timeoutMs' | 'verbose'>;

function progressText({ done, total, findings, shrinking }: Progress): string {
  const counts = `${done}/${total} cases, ${findings} ${findings === 1 ? 'finding' : 'findings'}`;
  return shrinking ? `${counts}, shrinking ${shrinking}` : counts;
}

/** Runs a plan with the client in child processes. No report if it was aborted before it began. */
export async function isolatedCheck(
  source: ClientSource,
  plan: CheckPlan,
  { jobs = 1, rule, settleMs, timeoutMs, verbose }: RunOptions,
  signal: AbortSignal,
): Promise<Report | undefined> {
  const status = new Status(verbose);
  setMaxListeners(0, signal);
  // In a long run a late crash shows in the next case. A replay has none.
  const lingers = plan.scenarios !== undefined;
  const runners = Array.from(
    { length: jobs },
    () => new IsolatedRunner(source, { timeoutMs, signal, status, lingers }),
  );
  try {
    status.progress('Loading the client');
    await Promise.all(runners.map((runner) => runner.start()));
    const checker = createChecker(runners, { rules: rule, settleMs, timeoutMs });
    status.progress('Running the control case');
    return await checker.check({
      ...plan,
      signal,
      onProgress: (progress) => status.progress(progressText(progress)),
    });
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    await Promise.all(runners.map((runner) => runner.stop()));
    status.close();
  }
}
