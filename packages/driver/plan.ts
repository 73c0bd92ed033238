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
  type BaselineEntry,
  type CheckPlan,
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
): (target: Target) => { total: number; at(index: number): PlannedCase } {
  const { seed = DEFAULT_SEED, shard, baseline = [] } = plan;
  checkWhole('seed', seed, -Infinity);
  checkWhole('runs', plan.runs, 0);
  checkWhole('shard.index', shard?.index, 1);
  checkWhole('shard.count', shard?.count, shard?.index ?? 1);
  const catalog = plan.catalog && new RealCatalog(plan.catalog);
  const whole = (catalog?.wholeCases() ?? []).map((scenario): PlannedCase => ({
    name: scenario.name as string,
    scenario: () => scenario,
  }));
  const chosen = plan.scenarios?.map((given, index): NamedCase | PlannedCase => {
    if (typeof given === 'string')
      return whole.find(({ name }) => name === given) ?? namedCase(given);
    const scenario = parseScenario(given, `scenarios[${index}]`);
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

  return (target) => {
    const laid = (scenario: Scenario, index: number): Scenario =>
      catalog?.layInto(scenario, index) ?? scenario;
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
    const fixed = [
      ...stored,
      ...(chosen ?? []).map((one, index) => ('needs' in one ? withCatalog(one, index) : one)),
      ...(onTools
        ? [...whole, ...corpus.filter(({ lists }) => lists.includes('tools')).map(withCatalog)]
        : []),
      // Also beside a real catalog, whose tools may have no schema to put to the test.
      ...corpus.map(plain),
    ];
    const generate = generatedCases(target, seed);
    const generated = (number: number): PlannedCase => ({
      name: `generated ${number + 1}`,
      scenario: () => laid(generate(number), number),
    });
    return {
      total: fixed.length + runs,
      at: (index) => fixed[index] ?? generated(index - fixed.length),
    };
  };
}
