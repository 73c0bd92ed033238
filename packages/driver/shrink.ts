import { fastCheck, scenarios, withoutEmptyPages } from '#cases';
import { digest, type Finding, type Scenario } from '#model';
import type { Example } from './cause-finder.js';
import { sizeOf, type Investigator } from './investigator.js';
import type { CaseRunner } from './runner.js';

/** Shrinking stops after this much work, in pages and items run. Not time: runs must repeat. */
const WORK_LIMITS = { inProcess: 15_000, overBytes: 3000 };
const WORK_PER_CASE = 20;
/** Of the requests past those for the scenario's own pages, this many count as one. */
const REQUESTS_PER_WORK = 5;

async function smallest(
  id: string,
  first: Example,
  investigator: Investigator,
  runner: CaseRunner,
  signal: AbortSignal | undefined,
): Promise<Example> {
  const tried = new Set<string>();
  let best = first;
  const limit = investigator.waits.carriesBytes ? WORK_LIMITS.overBytes : WORK_LIMITS.inProcess;
  let work = 0;
  let stopped: { error: unknown } | undefined;

  const passes = async (scenario: Scenario): Promise<boolean> => {
    if (scenario === first.scenario) return false;
    const key = digest(scenario);
    if (stopped || signal?.aborted || work > limit || tried.has(key)) return true;
    tried.add(key);
    try {
      const { found, result } = await investigator.runAndName(runner, scenario, 'brief');
      const size = sizeOf(scenario);
      work +=
        WORK_PER_CASE +
        Math.max(size, Math.floor(result.requests / 1000) * (1000 / REQUESTS_PER_WORK));
      const violation = found.get(id);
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
    examples: [[first.scenario]],
    numRuns: 1,
    seed: 0,
  });
  const filled = withoutEmptyPages(best.scenario);
  work = 0;
  tried.clear();
  if (filled) await passes(filled);
  if (stopped) throw stopped.error;
  if (signal?.aborted || best === first) return first;

  // What brief waits showed must hold under longer ones, or the replay would not.
  const violation = (await investigator.runAndName(runner, best.scenario, 'medium')).found.get(id);
  return violation ? { scenario: best.scenario, violation } : first;
}

/** A host always gets its neighbours. If the finding shows while they have nothing, its trace omits them. */
async function withoutIdleNeighbours(
  id: string,
  example: Example,
  investigator: Investigator,
  runner: CaseRunner,
): Promise<Example> {
  const { scenario, violation } = example;
  if (scenario.neighbours || runner.client.neighbours === 0) return example;
  const empty = Object.fromEntries(
    runner.client.lists.filter((list) => scenario[list]).map((list) => [list, { pages: [] }]),
  );
  const neighbours = Array.from({ length: runner.client.neighbours }, () => empty);
  const alone = (
    await investigator.runAndName(runner, { ...scenario, neighbours }, 'brief')
  ).found.get(id);
  const isOwn = (line: (typeof violation.trace)[number]): boolean =>
    !('server' in line) || line.server === 0;
  if (!alone || alone.trace.some((line) => line.fault && !isOwn(line))) return example;
  return { scenario, violation: { ...alone, trace: alone.trace.filter(isOwn) } };
}

/** The smallest scenario that was found to show the same id, and the twin of it that passes. */
export async function shrink(
  id: string,
  first: Example,
  investigator: Investigator,
  runner: CaseRunner,
  signal: AbortSignal | undefined,
): Promise<Example & Pick<Finding, 'experiment'>> {
  const { name: _name, description: _description, $schema: _schema, ...scenario } = first.scenario;
  const small = await smallest(
    id,
    { scenario, violation: first.violation },
    investigator,
    runner,
    signal,
  );
  if (signal?.aborted) return small;
  const experiment = await investigator.experimentOn(runner, id, small);
  return {
    ...(await withoutIdleNeighbours(id, small, investigator, runner)),
    ...(experiment && { experiment }),
  };
}
