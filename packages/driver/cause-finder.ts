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
  const twins = twinsOf(scenario, feature, violation.subject.call?.tool);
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
    const { violation } = example;
    const open = causesOf(violation);
    const last = open.findIndex(({ seen }) => seen);
    const unseen = last < 0 ? open : open.slice(0, last);
    // Most violations have a cause that a small case shows too, and that case need be run only once.
    for (const cause of open.length > 1 ? unseen : []) {
      const proofs = await this.proofsOf(cause, example, target, run);
      const isAlike = ({ keywords }: TracedViolation): boolean =>
        cause.feature !== 'probes' ||
        !keywords ||
        keywords.some((keyword) => violation.keywords?.includes(keyword));
      if (proofs.some(isAlike)) return cause.id;
    }
    if (!unseen.some(({ feature }) => feature)) return (open.at(last) as Explanation).id;
    return this.byElimination(example, run);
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

  /** Takes features out, the most specific first, until one that an open cause names proves needed. */
  private async byElimination(first: Example, run: RunExperiment): Promise<string> {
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
      const outcome = await tryWithout(feature, example, run);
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
