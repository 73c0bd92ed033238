import type { Checker } from '#driver';
import {
  UsageError,
  type CheckPlan,
  type CheckSettings,
  type ClientUnderTest,
  type Report,
} from '#model';
import { withBaseline } from '#report';

export interface CheckOptions extends CheckPlan, CheckSettings {
  /** For an adapter file: how many child processes run cases side by side. Default: 1. */
  jobs?: number | undefined;
}

const OPTIONS: Record<keyof CheckOptions, true> = {
  seed: true,
  runs: true,
  corpus: true,
  scenarios: true,
  catalog: true,
  shard: true,
  baseline: true,
  updateBaseline: true,
  checkStale: true,
  signal: true,
  onProgress: true,
  onReasons: true,
  rules: true,
  settleMs: true,
  timeoutMs: true,
  wait: true,
  jobs: true,
};

export interface ClientChecker {
  check(plan?: CheckPlan): Promise<Report>;
  /** Ends what the client keeps between cases, such as a worker. */
  stop(): Promise<void>;
}

/** For many checks of one client, such as a test for each case: they share the control case. */
export function createChecker(
  client: ClientUnderTest,
  settings: CheckSettings = {},
): ClientChecker {
  let checker: Promise<Checker> | undefined;
  // The driver is loaded on demand, so that a test with only a fake server does not pay for it.
  const load = async (): Promise<Checker> => {
    const { Checker, checkAdapter, localRunner } = await import('#driver');
    return new Checker([localRunner(checkAdapter(client, 'client'), settings)], settings);
  };
  return {
    async check(plan = {}) {
      const loaded = await (checker ??= load());
      return withBaseline(plan, (baseline) => loaded.check({ ...plan, baseline }));
    },
    stop: async () => (await checker?.catch(() => undefined))?.stop(),
  };
}

/**
 * Runs the corpus and generated cases against a client, and shrinks one case of each finding.
 * An adapter runs in this process; the path or file URL of an adapter file, in child processes.
 * Findings are in the report; it throws only on wrong usage or a broken adapter.
 */
export async function check(
  client: ClientUnderTest | string | URL,
  options: CheckOptions = {},
): Promise<Report> {
  // A misspelt option would otherwise give a run that passes without doing what was meant.
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(OPTIONS, key));
  if (unknown !== undefined) {
    throw new UsageError(
      `there is no option ${unknown}; the options are ${Object.keys(OPTIONS).join(', ')}`,
    );
  }
  if (typeof client === 'string' || client instanceof URL) {
    if (options.wait) throw new UsageError('wait cannot reach the timers of a child process');
    const { checkAdapterFile } = await import('#isolation');
    return checkAdapterFile(client, options);
  }
  if ((options.jobs ?? 1) !== 1) {
    throw new UsageError("jobs needs the path of an adapter file, as in check('./adapter.ts')");
  }
  const checker = createChecker(client, options);
  try {
    return await checker.check(options);
  } finally {
    await checker.stop();
  }
}
