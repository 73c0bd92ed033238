import {
  RealCatalog,
  corpusFor,
  generatedCases,
  namedCase,
  whyNotFor,
  type NamedCase,
  type Target,
} from '#cases';
import {
  UsageError,
  parseScenario,
  unjudgeablePart,
  type BaselineEntry,
  type CheckPlan,
  type Revision,
  type Scenario,
} from '#model';

export const DEFAULT_SEED = 1;
const DEFAULT_RUNS = 200;

/** A plan whose baseline has been read. */
export type Plan = Omit<CheckPlan, 'baseline'> & { baseline?: BaselineEntry[] | undefined };

export interface PlannedCase {
  name: string;
  scenario(): Scenario;
  /** Why it is not for this client. */
  unfit?: string | undefined;
  /** The baseline entry that it belongs to. */
  proves?: string;
  /** It is the user's whole catalog. A run in which that is not listed has shown nothing of it. */
  mustList?: boolean;
}

export function checkWhole(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return;
  const range = least === -Infinity ? '' : ` from ${least}`;
  throw new UsageError(`${name}: expected a whole number${range}, but got ${String(value)}`);
}

export function extentOf({ runs, corpus, scenarios }: Plan): { runs: number; withCorpus: boolean } {
  return {
    runs: runs ?? (scenarios ? 0 : DEFAULT_RUNS),
    withCorpus: !scenarios && corpus !== false,
  };
}

/** Checks a plan before any client runs, and returns the means to lay its cases out for one. */
export function readPlan(
  plan: Plan,
): (
  target: Target,
  other: Revision | undefined,
) => { total: number; at(index: number): PlannedCase } {
  const { seed = DEFAULT_SEED, shard, baseline = [] } = plan;
  checkWhole('seed', seed, -Infinity);
  checkWhole('runs', plan.runs, 0);
  checkWhole('shard.index', shard?.index, 1);
  checkWhole('shard.count', shard?.count, shard?.index ?? 1);
  const catalog = plan.catalog && new RealCatalog(plan.catalog);
  const whole = (catalog?.wholeCases() ?? []).map((scenario): PlannedCase => ({
    name: scenario.name as string,
    mustList: true,
    scenario: () => scenario,
  }));
  const chosen = plan.scenarios?.map((given, index): NamedCase | PlannedCase => {
    if (typeof given === 'string')
      return whole.find(({ name }) => name === given) ?? namedCase(given);
    const scenario = parseScenario(given, `scenarios[${index}]`);
    const problem = [scenario, ...(scenario.neighbours ?? [])].map(unjudgeablePart).find(Boolean);
    if (problem) throw new UsageError(`scenarios[${index}]: ${problem}; play it with fakeServer()`);
    return { name: scenario.name ?? `scenario ${index + 1}`, scenario: () => scenario };
  });
  const { runs, withCorpus } = extentOf(plan);
  const stored = (plan.checkStale === false ? [] : baseline).map(
    ({ id, scenario }): PlannedCase => ({
      name: `baseline ${id}`,
      scenario: () => scenario,
      proves: id,
    }),
  );
  if (!withCorpus && runs === 0 && !chosen?.length && plan.baseline === undefined) {
    throw new UsageError('there is nothing to run: no corpus, no scenario and no generated case');
  }

  const laid = (scenario: Scenario, index: number): Scenario =>
    catalog?.layInto(scenario, index) ?? scenario;

  /** The cases that are made for a client, and so are run in each era that it speaks. */
  function namedFor(target: Target): PlannedCase[] {
    const plain = (named: NamedCase): PlannedCase => ({
      ...named,
      unfit: whyNotFor(named, target),
    });
    const withCatalog = (named: NamedCase, index: number): PlannedCase => ({
      ...plain(named),
      scenario: () => laid(named.scenario(), index),
    });
    const corpus = withCorpus ? corpusFor(target) : [];
    const onTools = catalog && target.lists.includes('tools') && withCorpus;
    return [
      ...(chosen ?? []).map((one, index) => ('needs' in one ? withCatalog(one, index) : one)),
      ...(onTools
        ? [...whole, ...corpus.filter(({ lists }) => lists.includes('tools')).map(withCatalog)]
        : []),
      // Also beside a real catalog, whose tools may have no schema to put to the test.
      ...corpus.map(plain),
    ];
  }

  return (target, revision) => {
    const pinned = (planned: PlannedCase): PlannedCase => ({
      ...planned,
      name: `${planned.name} on ${revision}`,
      scenario: () => ({ ...planned.scenario(), revision }),
    });
    const own = namedFor(target);
    // A scenario that is given as data is a replay, and is played as it stands.
    const others = revision
      ? namedFor({ ...target, revision }).filter((one) => 'needs' in one || one.mustList)
      : [];
    const fitsOther = new Set(others.filter(({ unfit }) => !unfit).map(({ name }) => name));
    const fixed = [
      ...stored,
      ...own.filter(({ name, unfit }) => !unfit || !fitsOther.has(name)),
      ...others.filter(({ unfit }) => !unfit).map(pinned),
    ];
    const generate = generatedCases(target, seed);
    const generateOther = generatedCases({ ...target, revision }, seed);
    const generated = (number: number): PlannedCase => {
      const isOther = revision && number % 2 === 1;
      const planned = {
        name: `generated ${number + 1}`,
        scenario: () => laid((isOther ? generateOther : generate)(number), number),
      };
      return isOther ? pinned(planned) : planned;
    };
    return {
      total: fixed.length + runs,
      at: (index) => fixed[index] ?? generated(index - fixed.length),
    };
  };
}

/** Whether a plan has cases that are made for the client, and not only replays. */
export function hasOwnCases(plan: Plan): boolean {
  const { runs, withCorpus } = extentOf(plan);
  return runs > 0 || withCorpus || !!plan.scenarios?.some((given) => typeof given === 'string');
}
