import { whyNotFor, witnessesOf, type NamedCase, type Target } from '#cases';
import { UsageError, explain, listingsOf, type RuleId, type Scenario } from '#model';
import type { CaseResult, CaseRunner, Patience, TracedSighting } from './runner.js';

/** What is left of the full waits once a client is known to lag or hang, by wire. */
const BRIEF = {
  // In memory a client's work on a large catalog holds up the watchdog too.
  memory: { settleMs: 10, timeoutMs: 20, timeoutMsPerItem: 0 },
  other: { settleMs: 60, timeoutMs: 1000, timeoutMsPerItem: 5 },
};
const LINGER_MS = 250;

/** A case's result, with each sighting under the id of its finding. */
export interface Outcome {
  result: CaseResult;
  found: Map<string, TracedSighting>;
}

export function sizeOf(scenario: Scenario): number {
  const pages = listingsOf(scenario).flatMap(({ listing }) => listing.pages);
  return pages.reduce((sum, page) => sum + 1 + page.items.length, 0);
}

/**
 * Runs cases and names their findings. Each finding that rests on a wait gets the full wait once;
 * after that brief waits count its cases, or they would take most of the run.
 */
export class Examiner {
  /** Wait after each case for stray timers, so that a crash lands on the case that caused it. */
  lingers = false;
  private readonly confirmed = new Set<string>();
  private readonly witnessed = new Map<string, { full: boolean; result: Promise<CaseResult> }>();
  private lags = false;
  private hangs = false;
  private slowestMs = 0;

  constructor(
    readonly target: Target,
    private readonly full: Omit<Patience, 'lingerMs'>,
    private readonly isOff: (rule: RuleId) => boolean,
  ) {
    this.lags = isOff('catalog-stale');
  }

  async examine(runner: CaseRunner, scenario: Scenario): Promise<Outcome> {
    const wasBrief = this.lags || this.hangs;
    let outcome = await this.name(
      runner,
      await this.run(runner, scenario, this.patienceFor(scenario)),
    );
    const isNew = ([id, { restsOnWait }]: [string, TracedSighting]): boolean =>
      !!restsOnWait && !this.confirmed.has(id);
    if (wasBrief && [...outcome.found].some(isNew))
      outcome = await this.examineFully(runner, scenario);
    for (const [id, sighting] of outcome.found) this.confirm(id, sighting);
    return outcome;
  }

  async examineFully(runner: CaseRunner, scenario: Scenario): Promise<Outcome> {
    return this.name(runner, await this.run(runner, scenario, this.fullPatience));
  }

  /** For shrinking, whose last scenario is confirmed afterwards. */
  async examineBriefly(runner: CaseRunner, scenario: Scenario): Promise<Outcome> {
    return this.name(runner, await this.run(runner, scenario, this.patienceFor(scenario, true)));
  }

  private get fullPatience(): Patience {
    return { ...this.full, lingerMs: this.lingers ? LINGER_MS : 0 };
  }

  private patienceFor(scenario: Scenario, lags = this.lags): Patience {
    const patience = this.fullPatience;
    const brief = BRIEF[this.target.wire === 'memory' ? 'memory' : 'other'];
    if (lags) patience.settleMs = Math.min(patience.settleMs, brief.settleMs + 2 * this.slowestMs);
    if (this.hangs) {
      patience.timeoutMs = Math.min(
        patience.timeoutMs,
        brief.timeoutMs + brief.timeoutMsPerItem * sizeOf(scenario),
      );
    }
    return patience;
  }

  private confirm(id: string, { rule, restsOnWait }: TracedSighting): void {
    if (!restsOnWait) return;
    this.confirmed.add(id);
    if (rule === 'client-hung') this.hangs = true;
    else this.lags = true;
  }

  private async run(
    runner: CaseRunner,
    scenario: Scenario,
    patience: Patience,
  ): Promise<CaseResult> {
    const result = await runner.run(scenario, patience);
    this.slowestMs = Math.max(this.slowestMs, result.convergedMs);
    if (result.connectError === undefined) return result;
    if (scenario.revision)
      return { ...result, skipped: 'the client does not speak the pinned revision' };
    throw new UsageError(
      `the adapter's connect threw before any handshake: ${result.connectError}`,
    );
  }

  private async name(runner: CaseRunner, result: CaseResult): Promise<Outcome> {
    const found = new Map<string, TracedSighting>();
    for (const sighting of result.sightings) {
      if (this.isOff(sighting.rule)) {
        if (sighting.rule === 'client-hung') this.hangs = true;
        continue;
      }
      const id = `${sighting.rule}/${await this.causeOf(runner, sighting)}`;
      if (!found.has(id)) found.set(id, sighting);
    }
    return { result, found };
  }

  /** Of the causes that a history leaves open, the first that is enough by itself. */
  private async causeOf(
    runner: CaseRunner,
    { rule, causes, subject }: TracedSighting,
  ): Promise<string> {
    for (const cause of causes.slice(0, -1)) {
      const witnesses = witnessesOf(rule, cause, subject.list)?.filter(
        (named) => !whyNotFor(named, this.target),
      );
      if (!witnesses) return cause;
      for (const witness of witnesses) {
        if (await this.shows(runner, witness, `${rule}/${cause}`, subject.list)) return cause;
      }
    }
    return causes.at(-1) as string;
  }

  private async shows(
    runner: CaseRunner,
    witness: NamedCase,
    id: string,
    list: string,
  ): Promise<boolean> {
    const { rule } = explain(id) ?? {};
    const sightingIn = async (full: boolean): Promise<TracedSighting | undefined> => {
      let run = this.witnessed.get(witness.name);
      if (!run || (full && !run.full)) {
        const scenario = witness.scenario();
        run = {
          full,
          result: this.run(
            runner,
            scenario,
            full ? this.fullPatience : this.patienceFor(scenario, true),
          ),
        };
        this.witnessed.set(witness.name, run);
      }
      return (await run.result).sightings.find(
        (seen) =>
          seen.rule === rule &&
          seen.subject.list === list &&
          seen.causes.some((cause) => id === `${rule}/${cause}`),
      );
    };
    // A brief wait for another rule's sake could cut the witness short before it shows anything.
    let sighting = await sightingIn(!this.lags && !this.hangs);
    if (sighting?.restsOnWait && !this.confirmed.has(id)) sighting = await sightingIn(true);
    if (sighting) this.confirm(id, sighting);
    return sighting !== undefined;
  }
}
