import {
  BoundedCache,
  UsageError,
  digest,
  listingsOf,
  type Finding,
  type RuleId,
  type RuleSettings,
  type Scenario,
} from '#model';
import { Bounds } from './bounds.js';
import type { CaseResult, TracedViolation } from './case-result.js';
import { CauseFinder, type Example, type RunExperiment } from './cause-finder.js';
import type { CaseOptions, CaseRunner } from './runner.js';
import type { WaitLength, Waits } from './waits.js';

/** After this many findings that came only from jumps of the clock, the client is put on real time. */
const MAX_FALSE_JUMPS = 3;

/** A time-out that fires too early cannot make a client do any of this. */
const AFTER_ANY_WAIT: RuleId[] = [
  'invalid-input-sent',
  'unlisted-tool-callable',
  'invalid-output-accepted',
  'call-misrouted',
  'cursor-altered',
  'definition-altered',
  'tool-metadata-lost',
];

/** A case's result, with each violation under the id of its finding. */
export interface NamedResult {
  result: CaseResult;
  found: Map<string, TracedViolation>;
}

export function sizeOf(scenario: Scenario): number {
  const pages = listingsOf(scenario).flatMap(({ listing }) => listing.pages);
  return pages.reduce((sum, page) => sum + 1 + page.items.length, 0);
}

/** Runs cases, names their findings, and confirms each new one that rests on time. */
export class Investigator {
  private readonly confirmed = new Set<string>();
  private readonly bounds = new Bounds();
  private readonly experiments = new BoundedCache<Promise<CaseResult>>(2000);
  private causes = new CauseFinder();
  private falseJumps = 0;

  constructor(
    readonly waits: Waits,
    private readonly rules: RuleSettings,
  ) {}

  async investigate(runner: CaseRunner, scenario: Scenario, reasons = false): Promise<NamedResult> {
    const wasShortened = this.waits.areShortened;
    let named = await this.runAndName(runner, scenario, 'usual', reasons);
    const { virtual, firedTimers } = named.result;
    const isInDoubt = ({ rule, restsOnWait }: TracedViolation): boolean =>
      (virtual &&
        ((firedTimers && !AFTER_ANY_WAIT.includes(rule)) ||
          (restsOnWait && rule !== 'client-hung'))) ||
      (!!restsOnWait && wasShortened);
    const doubted = [...named.found]
      .filter(([id, one]) => !this.confirmed.has(id) && isInDoubt(one))
      .map(([id]) => id);
    if (doubted.length > 0) {
      const full = await this.runAndName(runner, scenario, 'full', reasons);
      const refuted = doubted.filter((id) => !full.found.has(id));
      if (refuted.length > 0 && virtual) await this.countFalseJump(runner, scenario, refuted);
      if (refuted.length > 0 || !virtual) named = full;
    }
    for (const [id, violation] of named.found) {
      if (violation.restsOnWait) this.waits.shorten(violation.rule);
      if (violation.restsOnWait || doubted.includes(id)) this.confirmed.add(id);
    }
    return named;
  }

  async runAndName(
    runner: CaseRunner,
    scenario: Scenario,
    length: WaitLength,
    reasons = false,
  ): Promise<NamedResult> {
    let result = await this.run(runner, scenario, length, { reasons });
    if (this.rules['walk-unbounded'] !== 'off') {
      const runInFull: RunExperiment = (full) =>
        this.run(runner, full, 'usual', { fullBounds: true, reasons });
      result = await this.bounds.confirm(scenario, result, runInFull);
    }
    const found = new Map<string, TracedViolation>();
    const target = {
      ...runner.client,
      revision: result.revision,
      wire: result.wire,
      realTime: !result.virtual,
    };
    // It has had its wait, and its experiments need not have it again.
    if (result.violations.some(({ rule, restsOnWait }) => rule === 'client-hung' && restsOnWait))
      this.waits.shorten('client-hung');
    for (const violation of result.violations) {
      if (this.rules[violation.rule] === 'off') continue;
      const id = await this.causes.idOf({ scenario, violation }, target, this.experimenter(runner));
      if (!found.has(id)) found.set(id, violation);
    }
    return { result, found };
  }

  experimentOn(runner: CaseRunner, id: string, example: Example): Promise<Finding['experiment']> {
    return this.causes.experimentOn(id, example, (twin) => this.run(runner, twin, 'medium'));
  }

  private experimenter(runner: CaseRunner): RunExperiment {
    return (scenario) => {
      const { name: _name, description: _description, ...played } = scenario;
      return this.experiments.get(digest(played), async () => {
        const result = await this.run(runner, played, 'brief');
        // Until the client is known to lag, a brief real wait says nothing.
        const isTooBrief =
          !result.virtual &&
          !this.waits.areShortened &&
          result.violations.some((one) => one.restsOnWait);
        return isTooBrief ? this.run(runner, played, 'medium') : result;
      });
    };
  }

  /** Only a finding that comes back without the real waits came from a jump, and not by chance. */
  private async countFalseJump(
    runner: CaseRunner,
    scenario: Scenario,
    ids: string[],
  ): Promise<void> {
    const { found } = await this.runAndName(runner, scenario, 'usual');
    if (!ids.some((id) => found.has(id))) return;
    this.experiments.clear();
    this.causes = new CauseFinder();
    if (++this.falseJumps >= MAX_FALSE_JUMPS) this.waits.realTime = true;
  }

  private async run(
    runner: CaseRunner,
    scenario: Scenario,
    length: WaitLength,
    more?: Partial<CaseOptions>,
  ): Promise<CaseResult> {
    const { waits } = this;
    const result = await runner.run(scenario, {
      ...waits.options(length, sizeOf(scenario)),
      ...more,
    });
    if (!result.virtual) waits.slowestMs = Math.max(waits.slowestMs, result.convergedMs);
    if (!result.connectError?.early) return result;
    if (scenario.revision)
      return { ...result, skipped: 'the client does not speak the pinned revision' };
    throw new UsageError(
      `the adapter's connect threw before any handshake: ${result.connectError.message}`,
    );
  }
}
