import { casesOn, twinsOf, whyNotFor, type Target } from '#cases';
import {
  FEATURE_IDS,
  explain,
  type Explanation,
  type Feature,
  type Finding,
  type Scenario,
} from '#model';
import type { CaseResult, TracedViolation } from './case-result.js';

/** A scenario, and a violation that it shows. */
export interface Example {
  scenario: Scenario;
  violation: TracedViolation;
}

/** Runs a scenario for an experiment. Equal scenarios are run once. */
export type RunExperiment = (scenario: Scenario) => Promise<CaseResult>;

/** A scenario without one of these is too plain to say anything about a cause that is not known. */
const GENERAL: Feature[] = ['same-names', 'company', 'probes'];

const causesOf = ({ rule, causes }: TracedViolation): Explanation[] =>
  causes.map((cause) => explain(`${rule}/${cause}`) as Explanation);

/** The causes before the first one that the history itself shows. */
function unseenIn(open: Explanation[]): Explanation[] {
  const shown = open.findIndex(({ seen }) => seen);
  return shown < 0 ? open : open.slice(0, shown);
}

const toolOf = ({ subject }: TracedViolation): string | undefined => subject.call?.tool;

const alikeIn = (
  { violations }: CaseResult,
  { rule, subject }: TracedViolation,
): TracedViolation[] =>
  violations.filter((other) => other.rule === rule && other.subject.list === subject.list);

/** Runs the scenario without a feature. It gives a twin that still fails, or the twin that passes. */
async function tryWithout(
  feature: Feature,
  { scenario, violation }: Example,
  run: RunExperiment,
): Promise<{ fails: Example } | { passes: Scenario } | undefined> {
  const twins = twinsOf(scenario, feature, toolOf(violation));
  for (const twin of twins) {
    const result = await run(twin);
    const alike = alikeIn(result, violation);
    // A twin that could not be judged has not passed.
    if (alike.length === 0 && result.skipped !== undefined) return undefined;
    // A case can show two faults of one rule, and the twin is to follow the same one.
    const shared = ({ causes }: TracedViolation): number =>
      causes.filter((cause) => violation.causes.includes(cause)).length;
    const [closest] = alike.toSorted((a, b) => shared(b) - shared(a));
    if (closest) return { fails: { scenario: twin, violation: closest } };
  }
  const passes = twins.at(-1);
  return passes && { passes };
}

/** Names the cause of a violation, which a history often leaves open, by running other scenarios. */
export class CauseFinder {
  /** By cause, list and revision: the violations of its isolating cases whose twins pass. */
  private readonly proofs = new Map<string, Promise<TracedViolation[]>>();

  async idOf(example: Example, target: Target, run: RunExperiment): Promise<string> {
    const isolated = await this.byIsolatingCase(example, target, run);
    if (isolated) return isolated;
    const open = causesOf(example.violation);
    if (unseenIn(open).some(({ feature }) => feature))
      return this.byElimination(example, target, run);
    return ((open.find(({ seen }) => seen) ?? open.at(-1)) as Explanation).id;
  }

  /** The feature that a finding needs, and the scenario that passes without it. */
  async experimentOn(
    id: string,
    example: Example,
    run: RunExperiment,
  ): Promise<Finding['experiment']> {
    const { feature: own, isEffect } = explain(id) as Explanation;
    const needed: NonNullable<Finding['experiment']>[] = [];
    const others = FEATURE_IDS.filter(
      (one) => one !== own && (isEffect ? one !== 'same-names' : !GENERAL.includes(one)),
    );
    for (const feature of own ? [own, ...others] : others) {
      const outcome = await tryWithout(feature, example, run);
      if (outcome && 'passes' in outcome) needed.push({ feature, twin: outcome.passes });
      if (needed.length > 0 && !id.endsWith('/other')) break;
    }
    const [first, ...more] = needed;
    return first && more.length > 0
      ? { ...first, alsoNeeds: more.map(({ feature }) => feature) }
      : first;
  }

  /** Most violations have a cause that a small case shows too, and that case need be run only once. */
  private async byIsolatingCase(
    example: Example,
    target: Target,
    run: RunExperiment,
  ): Promise<string | undefined> {
    const { violation } = example;
    const open = causesOf(violation);
    for (const cause of open.length > 1 ? unseenIn(open) : []) {
      const proofs = await this.proofsOf(cause, example, target, run);
      const isAlike = ({ keywords }: TracedViolation): boolean =>
        cause.feature !== 'probes' ||
        !keywords ||
        keywords.some((keyword) => violation.keywords?.includes(keyword));
      if (proofs.some(isAlike)) return cause.id;
    }
    return undefined;
  }

  /** Takes features out, the most specific first, until one that an open cause names proves needed. */
  private async byElimination(first: Example, target: Target, run: RunExperiment): Promise<string> {
    let example = first;
    let needsDefinition = false;
    for (const feature of FEATURE_IDS) {
      // That any second page is enough would have shown in the isolating case.
      const suspects = causesOf(example.violation).filter(
        (cause) => cause.feature === feature && feature !== 'pages',
      );
      // A smaller list may have lost just the definition that matters.
      if (
        (GENERAL.includes(feature) && suspects.length === 0) ||
        (feature === 'size' && needsDefinition)
      )
        continue;
      let outcome = await tryWithout(feature, example, run);
      if (outcome && 'fails' in outcome) {
        const alone = await this.withoutSecondBug(example, outcome.fails, target, run);
        if (alone) outcome = await tryWithout(feature, (example = alone), run);
      }
      if (!outcome) continue;
      if ('fails' in outcome) {
        example = outcome.fails;
        continue;
      }
      // Of two causes with one feature, an isolating case has spoken against the one that has any.
      const cause = suspects.find(({ isolatedBy }) => isolatedBy.length === 0) ?? suspects.at(-1);
      if (cause) return cause.id;
      needsDefinition ||= feature === 'definitions';
    }
    const open = causesOf(example.violation);
    return ((open.find(({ seen }) => seen) ?? open.at(-1)) as Explanation).id;
  }

  /** A twin may fail on another tool, for a second bug. Gives the example without what that bug needs. */
  private async withoutSecondBug(
    example: Example,
    twin: Example,
    target: Target,
    run: RunExperiment,
  ): Promise<Example | undefined> {
    const tool = toolOf(example.violation);
    if (toolOf(twin.violation) === tool) return undefined;
    const second = await this.byIsolatingCase(twin, target, run);
    const feature = second && explain(second)?.feature;
    const outcome = feature && (await tryWithout(feature, example, run));
    const rest = outcome && 'fails' in outcome ? outcome.fails : undefined;
    return rest && toolOf(rest.violation) === tool ? rest : undefined;
  }

  private proofsOf(
    cause: Explanation,
    { scenario: { revision }, violation }: Example,
    target: Target,
    run: RunExperiment,
  ): Promise<TracedViolation[]> {
    const { list } = violation.subject;
    const prove = async (): Promise<TracedViolation[]> => {
      const proofs: TracedViolation[] = [];
      for (const named of casesOn(list, cause.isolatedBy)) {
        if (whyNotFor(named, target)) continue;
        const scenario = { ...named.scenario(), revision };
        const shown = alikeIn(await run(scenario), violation).filter((one) =>
          causesOf(one).includes(cause),
        );
        if (!shown[0]) continue;
        const outcome =
          cause.feature &&
          (await tryWithout(cause.feature, { scenario, violation: shown[0] }, run));
        if (!outcome || 'passes' in outcome) proofs.push(...shown);
      }
      return proofs;
    };
    const key = `${cause.id} ${list} ${revision}`;
    if (!this.proofs.has(key)) this.proofs.set(key, prove());
    return this.proofs.get(key) as Promise<TracedViolation[]>;
  }
}
