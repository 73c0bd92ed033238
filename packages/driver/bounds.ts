import { withFullPages } from '#cases';
import type { Scenario } from '#model';
import type { CaseResult } from './case-result.js';

/** A walk that a client ends by itself within 20,000 pages, 200,000 items or ten minutes is bounded. */
export const FULL_BOUNDS = { requests: 21_500, itemsPerPage: 10, msPerPage: 30, realMsPerPage: 2 };

/**
 * A case stops a loop early, at its request budget. Whether the client would have stopped by itself
 * is tried once for each kind of loop, since that takes longer than the rest of a run.
 */
export class Bounds {
  /** By kind of loop: the message of its finding, or `undefined` if the client has a bound. */
  private readonly known = new Map<string, string | undefined>();

  async confirm(
    scenario: Scenario,
    result: CaseResult,
    runInFull: (scenario: Scenario) => Promise<CaseResult>,
  ): Promise<CaseResult> {
    const loop = result.violations.find(({ rule }) => rule === 'walk-unbounded');
    if (!loop || scenario.budget !== undefined) return result;
    // A client may bound its retries of one failure and not of another.
    const faults =
      loop.causes.includes('retries') &&
      [...new Set(scenario.faults?.map(({ type }) => type))].sort();
    const kind = [loop.causes, loop.subject.list, faults, result.revision].join();
    if (!this.known.has(kind)) {
      const full = await runInFull(withFullPages(scenario, FULL_BOUNDS.itemsPerPage));
      const still = full.violations.find(({ rule }) => rule === loop.rule);
      // A bound that the client keeps quiet about is a finding of this very case.
      if (
        !still &&
        full.violations.some(({ rule }) => result.violations.every((one) => one.rule !== rule))
      )
        return full;
      this.known.set(kind, still?.message);
    }
    const message = this.known.get(kind);
    const others = result.violations.filter((violation) => violation !== loop);
    if (message !== undefined) return { ...result, violations: [...others, { ...loop, message }] };
    return {
      ...result,
      violations: others,
      skipped: "the client's own bound lies past the request budget of a case",
    };
  }
}
