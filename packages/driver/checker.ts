import {
  LAST_LEGACY,
  RULE_IDS,
  UsageError,
  explain,
  isRuleId,
  DEFAULT_WIRE,
  type CheckSettings,
  type Report,
  type Revision,
  type RuleSettings,
} from '#model';
import { otherEraOf, runControl } from './control.js';
import { Investigator } from './investigator.js';
import {
  DEFAULT_SEED,
  checkWhole,
  hasOwnCases,
  readPlan,
  type Plan,
  type PlannedCase,
} from './plan.js';
import type { CaseRunner } from './runner.js';
import { describePlan } from './shard-plan.js';
import { shrink } from './shrink.js';
import { Tally, type Tallied } from './tally.js';
import { Waits } from './waits.js';

const NOT_LISTED =
  'the client listed no tool of the given catalog; `--scenario whole-catalog --verbose` says why it need not';

const crashesIn = ({ findings }: Tally): [string, Tallied][] =>
  [...findings].filter(([, { violation }]) => violation.rule === 'client-crashed');

/** An adapter broke in the middle of a run. `report` holds what had been found. */
export class RunError extends UsageError {
  constructor(
    message: string,
    readonly report: Report,
  ) {
    super(message);
  }
}

function checkSettings({ rules = {}, settleMs, timeoutMs }: CheckSettings): void {
  checkWhole('settleMs', settleMs, 0);
  checkWhole('timeoutMs', timeoutMs, 1);
  for (const [rule, setting] of Object.entries(rules)) {
    if (!isRuleId(rule))
      throw new UsageError(`rules: there is no rule ${rule}; the rules are ${RULE_IDS.join(', ')}`);
    if (!['off', 'warn', 'fail'].includes(setting)) {
      throw new UsageError(`rules: ${rule} must be off, warn or fail, not ${setting}`);
    }
  }
}

/** Runs plans against one client. The control case, and what waits have confirmed, are shared. */
export class Checker {
  private readonly rules: RuleSettings;
  private readonly investigator: Investigator;
  private control: Promise<Report['client']> | undefined;
  private otherEra: Promise<Revision | undefined> | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Each runner runs one case at a time; several give the same report as one. */
  constructor(
    private readonly runners: CaseRunner[],
    private readonly settings: CheckSettings = {},
  ) {
    checkSettings(settings);
    this.rules = settings.rules ?? {};
    this.investigator = new Investigator(new Waits(settings), this.rules);
  }

  /** Calls that overlap take turns. */
  check(plan: Plan = {}): Promise<Report> {
    const report = this.queue.then(() => this.run(plan));
    this.queue = report.catch(() => undefined);
    return report;
  }

  async stop(): Promise<void> {
    await Promise.all(this.runners.map((runner) => runner.stop()));
  }

  private get first(): CaseRunner {
    return this.runners[0] as CaseRunner;
  }

  private async run(plan: Plan): Promise<Report> {
    const { seed = DEFAULT_SEED, shard, signal } = plan;
    const casesFor = readPlan(plan);
    const known = new Set(plan.baseline?.map(({ id }) => id));
    let client: Report['client'] = {
      name: this.first.client.name,
      revision: LAST_LEGACY,
      wire: DEFAULT_WIRE,
    };
    const asShard = shard && { shard, plan: describePlan(plan, this.settings, this.first.client) };
    let tally = new Tally(this.rules);
    const report = (interrupted: boolean): Report =>
      tally.report({ client, seed, ...asShard, ...(interrupted && { interrupted }) }, known);
    try {
      const { waits } = this.investigator;
      client = await (this.control ??= runControl(this.first, waits, this.rules));
      const alsoSpeaks = hasOwnCases(plan)
        ? await (this.otherEra ??= otherEraOf(this.first, client.revision, waits, this.rules))
        : undefined;
      if (alsoSpeaks) client = { ...client, alsoSpeaks };
      const cases = casesFor(
        { ...this.first.client, ...client, realTime: waits.realTime },
        alsoSpeaks,
      );
      await this.runCases(cases, plan, tally);
      if (await this.hasStrayCrash(tally)) {
        const careful = new Tally(this.rules);
        await this.runCases(cases, plan, careful);
        if (crashesIn(careful).length > 0 && !signal?.aborted) tally = careful;
      }
      await this.shrinkFindings(plan, tally, known);
    } catch (error) {
      if (signal?.aborted) return report(true);
      const hasFound = error instanceof UsageError && tally.cases.total > 0;
      throw hasFound ? new RunError(error.message, report(true)) : error;
    }
    return report(signal?.aborted === true);
  }

  /** Whether a crash came from a timer of an earlier case, so that all must be run again, with care. */
  private async hasStrayCrash(tally: Tally): Promise<boolean> {
    if (this.investigator.waits.lingers) return false;
    for (const [id, { scenario }] of crashesIn(tally)) {
      this.investigator.waits.lingers = true;
      await this.stop();
      if (!(await this.investigator.runAndName(this.first, scenario, 'medium')).found.has(id))
        return true;
    }
    return false;
  }

  /** Hands out `count` jobs to the runners, until they are done or one of them throws. */
  private async share(
    count: number,
    signal: Plan['signal'],
    job: (number: number, runner: CaseRunner) => Promise<void>,
  ): Promise<void> {
    let next = 0;
    const work = async (runner: CaseRunner): Promise<void> => {
      try {
        while (next < count && !signal?.aborted) await job(next++, runner);
      } finally {
        next = count;
      }
    };
    const failure = (await Promise.allSettled(this.runners.map(work))).find(
      ({ status }) => status === 'rejected',
    );
    if (failure) throw (failure as PromiseRejectedResult).reason;
  }

  private runCases(
    cases: { total: number; at(index: number): PlannedCase },
    plan: Plan,
    tally: Tally,
  ): Promise<void> {
    const { index: part, count: parts } = plan.shard ?? { index: 1, count: 1 };
    const total = Math.max(0, Math.ceil((cases.total - (part - 1)) / parts));
    return this.share(total, plan.signal, async (number, runner) => {
      const index = number * parts + part - 1;
      const planned = cases.at(index);
      const { name, unfit, proves, mustList } = planned;
      if (unfit !== undefined) return tally.skip(unfit);
      const scenario = planned.scenario();
      const outcome = await this.investigator.investigate(runner, scenario, !!plan.onReasons);
      plan.onReasons?.(name, outcome.result.reasons ?? []);
      const status = tally.add({ index, name }, scenario, outcome);
      if (
        mustList &&
        status !== 'fail' &&
        !outcome.result.listed &&
        runner.client.observable.entries
      )
        tally.noVerdict = NOT_LISTED;
      const rule = proves === undefined ? undefined : explain(proves)?.rule;
      const passes = status !== 'fail' && outcome.result.skipped === undefined;
      if (proves && passes && !outcome.found.has(proves) && !(rule && this.rules[rule] === 'off')) {
        tally.stale.add(proves);
      }
      plan.onProgress?.({ done: tally.cases.total, total, findings: tally.findings.size });
    });
  }

  private shrinkFindings(plan: Plan, tally: Tally, known: Set<string>): Promise<void> {
    const fresh = [...tally.findings].filter(([id]) => !known.has(id));
    const { total } = tally.cases;
    return this.share(fresh.length, plan.signal, async (number, runner) => {
      const [id, finding] = fresh[number] as (typeof fresh)[number];
      plan.onProgress?.({ done: total, total, findings: tally.findings.size, shrinking: id });
      Object.assign(finding, await shrink(id, finding, this.investigator, runner, plan.signal));
    });
  }
}
