import { fastCheck, scenarios, withoutEmptyPages } from '#cases';
import { digest, type Scenario } from '#model';
import { sizeOf, type CauseFinder } from './cause-finder.js';
import type { TracedViolation } from './case-result.js';
import type { CaseRunner } from './runner.js';

/** Shrinking stops after this much work, in pages and items run. Not time: runs must repeat. */
const WORK_LIMITS = { inProcess: 15_000, overBytes: 3000 };
const WORK_PER_CASE = 20;

export interface Example {
  scenario: Scenario;
  violation: TracedViolation;
}

/** The smallest scenario that was found to show the same id. */
export async function shrink(
  id: string,
  first: Example,
  finder: CauseFinder,
  runner: CaseRunner,
  signal: AbortSignal | undefined,
): Promise<Example> {
  const { name: _name, description: _description, $schema: _schema, ...start } = first.scenario;
  const tried = new Set<string>();
  let best: Example = { ...first, scenario: start };
  const limit = finder.carriesBytes ? WORK_LIMITS.overBytes : WORK_LIMITS.inProcess;
  let work = 0;
  let stopped: { error: unknown } | undefined;

  const passes = async (scenario: Scenario): Promise<boolean> => {
    if (scenario === start) return false;
    const key = digest(scenario);
    if (stopped || signal?.aborted || work > limit || tried.has(key)) return true;
    tried.add(key);
    work += WORK_PER_CASE + sizeOf(scenario);
    try {
      const violation = (await finder.examineBriefly(runner, scenario)).found.get(id);
      if (violation) best = { scenario, violation };
      return !violation;
    } catch (error) {
      // To fast-check a throw would be one more failing case.
      stopped = { error };
      return true;
    }
  };
  const fc = fastCheck();
  await fc.check(fc.asyncProperty(scenarios(), passes), {
    examples: [[start]],
    numRuns: 1,
    seed: 0,
  });
  const filled = withoutEmptyPages(best.scenario);
  work = 0;
  tried.clear();
  if (filled) await passes(filled);
  if (stopped) throw stopped.error;

  // What brief waits showed must hold under the full ones, or the replay would not.
  if (signal?.aborted || best.violation === first.violation) return { ...first, scenario: start };
  const needsFullWait = best.violation.restsOnWait || best.scenario.steps || best.scenario.changes;
  if (!needsFullWait) return best;
  const violation = (await finder.examineFully(runner, best.scenario)).found.get(id);
  return violation ? { scenario: best.scenario, violation } : { ...first, scenario: start };
}
