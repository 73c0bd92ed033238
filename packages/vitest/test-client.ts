import { afterAll, describe, test, vi, type TestContext } from 'vitest';
import { corpus } from '#cases';
import { checkAdapter } from '#driver';
import { createChecker } from '#kit';
import {
  failed,
  type CheckPlan,
  type ClientUnderTest,
  type Report,
  type RuleSettings,
} from '#model';
import { renderFinding, renderTerminal, safeText } from '#report';

export interface TestClientOptions {
  /** For the generated cases. Default: 1. */
  seed?: number;
  /** The number of generated cases; 0 leaves that test out. Default: 200. */
  runs?: number;
  /** Whether to register the named cases. Default: `true`. */
  corpus?: boolean;
  /** A file of known findings, which do not fail their tests. */
  baseline?: string;
  /** Adds new findings to the baseline and drops fixed ones, instead of failing. */
  updateBaseline?: boolean;
  rules?: RuleSettings;
  /** The time for a change to show in `list`. */
  settleMs?: number;
  /** The time for the client to answer. */
  timeoutMs?: number;
}

/** The driver ends a stuck client itself. This only ends a stuck driver, so it is generous. */
const TEST_TIMEOUT_MS = 600_000;
const TIMEOUT_PER_RUN_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asked for each case, since hooks switch fake timers on after the tests are registered. */
const FAKE_TIMERS = {
  hasFakeTimers: () => vi.isFakeTimers(),
  wait: (ms: number) => vi.advanceTimersByTimeAsync(ms),
};

function failWith(message: string): never {
  const error = new Error(message);
  error.name = 'pagewalk';
  // The real frames would all be the kit's own. One must stay: without any, vitest reads each line
  // of the message as a frame of Firefox's, and vitest 3 takes minutes over a long one.
  error.stack = `${error.name}: ${message}\n    at testClient (native)`;
  throw error;
}

async function conclude(report: Report, context: TestContext): Promise<void> {
  const failing = report.findings.filter(({ severity, known }) => severity === 'fail' && !known);
  if (failing.length > 0) failWith(failing.map((finding) => renderFinding(finding)).join('\n\n'));
  if (failed(report) || report.interrupted) failWith(renderTerminal(report));
  for (const { id, known, message } of report.findings) {
    // Vitest has annotations from 3.2 on.
    await context.annotate?.(`${id}: ${safeText(message)}`, known ? 'known' : 'warning');
  }
}

/** Registers a test for each case of the corpus, one for generated cases, and one for the baseline. */
export function testClient(client: ClientUnderTest, options: TestClientOptions = {}): void {
  const { name } = checkAdapter(client, 'testClient');
  const { seed = 1, runs = 200, corpus: withCorpus = true, ...rest } = options;
  const { baseline, updateBaseline = false, ...settings } = rest;
  const checker = createChecker(client, { ...settings, ...FAKE_TIMERS });
  const check = (plan: CheckPlan, { signal }: TestContext): Promise<Report> =>
    checker.check({ seed, checkStale: false, signal, baseline, updateBaseline, ...plan });

  // One client runs one case at a time.
  describe(safeText(name), { concurrent: false, timeout: TEST_TIMEOUT_MS }, () => {
    afterAll(() => checker.stop());

    for (const named of withCorpus ? corpus() : []) {
      test(named.name, async (context) => {
        const report = await check({ scenarios: [named.name] }, context);
        await conclude(report, context);
        if (report.cases.skipped === report.cases.total) {
          context.skip(Object.keys(report.notExercised).join('; '));
        }
      });
    }

    if (runs !== 0) {
      const timeout = Math.min(TEST_TIMEOUT_MS + runs * TIMEOUT_PER_RUN_MS, LONGEST_TIMER_MS);
      test(`${runs} generated cases, seed ${seed}`, { timeout }, async (context) => {
        const report = await check({ corpus: false, runs }, context);
        if (report.cases.skipped === report.cases.total) failWith(renderTerminal(report));
        await conclude(report, context);
      });
    }

    if (baseline !== undefined) {
      test('the baseline has no stale entry', async (context) => {
        await conclude(await check({ corpus: false, runs: 0, checkStale: true }, context), context);
      });
    }
  });
}
