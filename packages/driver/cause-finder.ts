import { whyNotFor, casesOn, type NamedCase, type Target } from '#cases';
import {
  DEFAULT_WIRE,
  SEEN,
  UsageError,
  WIRE_TRAITS,
  explain,
  listingsOf,
  type RuleId,
  type Scenario,
} from '#model';
import type { CaseResult, TracedViolation } from './case-result.js';
import type { CaseOptions, CaseRunner, Timeouts } from './runner.js';

/** What is left of the full waits once a client is known to lag or hang, by wire. */
const BRIEF = {
  // In memory a client's work on a large catalog holds up the watchdog too.
  inProcess: { settleMs: 10, timeoutMs: 20, timeoutMsPerItem: 0 },
  overBytes: { settleMs: 60, timeoutMs: 1000, timeoutMsPerItem: 5 },
};
const LINGER_MS = 250;

/** A case's result, with each violation under the id of its finding. */
export interface NamedResult {
  result: CaseResult;
  found: Map<string, TracedViolation>;
}

export function sizeOf(scenario: Scenario): number {
  const pages = listingsOf(scenario).flatMap(({ listing }) => listing.pages);
  return pages.reduce((sum, page) => sum + 1 + page.items.length, 0);
}

/**
 * Runs cases and names their findings. Each finding that rests on a wait gets the full wait once;
 * after that brief waits count its cases, or they would take most of the run.
 */
export class CauseFinder {
  /** Wait after each case for stray timers, so that a crash lands on the case that caused it. */
  lingers = false;
  private readonly confirmed = new Set<string>();
  private readonly isolated = new Map<string, { full: boolean; result: Promise<CaseResult> }>();
  private lags = false;
  private hangs = false;
  private slowestMs = 0;

  constructor(
    readonly target: Target,
    private readonly full: Omit<Timeouts, 'lingerMs'>,
    private readonly isOff: (rule: RuleId) => boolean,
  ) {
    this.lags = isOff('catalog-stale');
  }

  get carriesBytes(): boolean {
    return WIRE_TRAITS[this.target.wire ?? DEFAULT_WIRE].carriesBytes;
  }

  async examine(runner: CaseRunner, scenario: Scenario, reasons = false): Promise<NamedResult> {
    const wasBrief = this.lags || this.hangs;
    let outcome = await this.name(
      runner,
      await this.run(runner, scenario, { ...this.timeoutsFor(scenario), reasons }),
    );
    const isNew = ([id, { restsOnWait }]: [string, TracedViolation]): boolean =>
      !!restsOnWait && !this.confirmed.has(id);
    if (wasBrief && [...outcome.found].some(isNew))
      outcome = await this.examineFully(runner, scenario, reasons);
    for (const [id, violation] of outcome.found) this.confirm(id, violation);
    return outcome;
  }

  async examineFully(
    runner: CaseRunner,
    scenario: Scenario,
    reasons = false,
  ): Promise<NamedResult> {
    return this.name(runner, await this.run(runner, scenario, { ...this.fullTimeouts, reasons }));
  }

  /** For shrinking, whose last scenario is confirmed afterwards. */
  async examineBriefly(runner: CaseRunner, scenario: Scenario): Promise<NamedResult> {
    return this.name(runner, await this.run(runner, scenario, this.timeoutsFor(scenario, true)));
  }

  private get fullTimeouts(): Timeouts {
    return { ...this.full, lingerMs: this.lingers ? LINGER_MS : 0 };
  }

  private timeoutsFor(scenario: Scenario, lags = this.lags): Timeouts {
    const timeouts = this.fullTimeouts;
    const brief = this.carriesBytes ? BRIEF.overBytes : BRIEF.inProcess;
    if (lags) timeouts.settleMs = Math.min(timeouts.settleMs, brief.settleMs + 2 * this.slowestMs);
    if (this.hangs) {
      timeouts.timeoutMs = Math.min(
        timeouts.timeoutMs,
        brief.timeoutMs + brief.timeoutMsPerItem * sizeOf(scenario),
      );
    }
    return timeouts;
  }

  private confirm(id: string, { rule, restsOnWait }: TracedViolation): void {
    if (!restsOnWait) return;
    this.confirmed.add(id);
    if (rule === 'client-hung') this.hangs = true;
    else this.lags = true;
  }

  private async run(
    runner: CaseRunner,
    scenario: Scenario,
    timeouts: CaseOptions,
  ): Promise<CaseResult> {
    const result = await runner.run(scenario, timeouts);
    this.slowestMs = Math.max(this.slowestMs, result.convergedMs);
    if (!result.connectError?.early) return result;
    if (scenario.revision)
      return { ...result, skipped: 'the client does not speak the pinned revision' };
    throw new UsageError(
      `the adapter's connect threw before any handshake: ${result.connectError.message}`,
    );
  }

  private async name(runner: CaseRunner, result: CaseResult): Promise<NamedResult> {
    const found = new Map<string, TracedViolation>();
    for (const violation of result.violations) {
      if (this.isOff(violation.rule)) {
        if (violation.rule === 'client-hung') this.hangs = true;
        continue;
      }
      const id = `${violation.rule}/${await this.causeOf(runner, violation)}`;
      if (!found.has(id)) found.set(id, violation);
    }
    return { result, found };
  }

  /** Of the causes that a history leaves open, the first that is enough by itself. */
  private async causeOf(
    runner: CaseRunner,
    { rule, causes, subject }: TracedViolation,
  ): Promise<string> {
    for (const cause of causes.slice(0, -1)) {
      const isolatedBy = explain(`${rule}/${cause}`)?.isolatedBy ?? SEEN;
      if (isolatedBy === SEEN) return cause;
      for (const named of casesOn(subject.list, isolatedBy)) {
        if (whyNotFor(named, this.target)) continue;
        if (await this.shows(runner, named, rule, cause, subject.list)) return cause;
      }
    }
    return causes.at(-1) as string;
  }

  private async shows(
    runner: CaseRunner,
    named: NamedCase,
    rule: RuleId,
    cause: string,
    list: string,
  ): Promise<boolean> {
    const id = `${rule}/${cause}`;
    const violationIn = async (full: boolean): Promise<TracedViolation | undefined> => {
      let run = this.isolated.get(named.name);
      if (!run || (full && !run.full)) {
        const scenario = named.scenario();
        run = {
          full,
          result: this.run(
            runner,
            scenario,
            full ? this.fullTimeouts : this.timeoutsFor(scenario, true),
          ),
        };
        this.isolated.set(named.name, run);
      }
      return (await run.result).violations.find(
        (seen) => seen.rule === rule && seen.subject.list === list && seen.causes.includes(cause),
      );
    };
    // A brief wait for another rule's sake could cut the named short before it shows anything.
    let violation = await violationIn(!this.lags && !this.hangs);
    if (violation?.restsOnWait && !this.confirmed.has(id)) violation = await violationIn(true);
    if (violation) this.confirm(id, violation);
    return violation !== undefined;
  }
}
