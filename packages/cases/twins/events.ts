// Twins without something that happens: a fault, a change, a step.
import { LIST_KINDS, listingsOf, stepsOf, type Scenario, type Step } from '#model';
import { plainLists } from '../plain.js';
import { drop, triggersOf, type Edit } from '../shrink/edits.js';
import { dropSteps, startFrom } from '../shrink/parts.js';

const without =
  (...keys: string[]) =>
  (): Edit[] => [(draft) => keys.forEach((key) => drop(draft, key))];

function addMissingLists(draft: Scenario): void {
  const missing = LIST_KINDS.filter((list) => !draft[list]);
  if (missing.length > 0)
    Object.assign(draft, { steps: stepsOf(draft) }, plainLists(missing, 'added'));
}

/** A change that came during a walk comes after the last step instead. */
function separateChanges(draft: Scenario): void {
  dropSteps(draft, (step) => step.do === 'hold' || step.do === 'release');
  const moved = (draft.changes ?? []).flatMap(({ at: _at, ...change }): Step[] => [
    { do: 'change', ...change, announce: true },
    { do: 'list', list: change.list },
    ...((change.list ?? 'tools') === 'tools' ? [{ do: 'call' } as const] : []),
  ]);
  drop(draft, 'changes');
  if (moved.length > 0) draft.steps = [...stepsOf(draft), ...moved];
  const { steps = [] } = draft;
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index];
    if (step?.do !== 'change' || step.announce === false || steps[index + 1]?.do === 'list')
      continue;
    steps.splice(index + 1, 0, { do: 'list', list: step.list });
    for (const { at } of triggersOf(draft)) if (at.step && at.step > index + 1) at.step++;
  }
}

/** For each version: that version from the start, listed once, and then called as before. */
function firstLoads(scenario: Scenario): Edit[] {
  const { steps = [], changes } = scenario;
  const loads = steps.filter((step) => step.do !== 'call');
  const lists = new Set(loads.map((step) => ('list' in step && step.list) || 'tools'));
  if (!changes && loads.length <= lists.size) return [];
  const calls = new Map(
    steps.flatMap((step) => (step.do === 'call' ? [[JSON.stringify(step), step] as const] : [])),
  );
  return listingsOf(scenario)
    .filter(
      ({ list }, index, all) => index === 0 || all.findIndex((one) => one.list === list) < index,
    )
    .map(({ list, listing: { pages, endless } }) => (draft) => {
      Object.assign(draft, { [list]: { pages, endless }, changes: undefined, steps: undefined });
      for (const { at } of triggersOf(draft)) drop(at, 'step');
      if (calls.size > 0)
        draft.steps = [...stepsOf(draft).filter((step) => step.do === 'list'), ...calls.values()];
    });
}

function laterStarts({ steps = [] }: Scenario): Edit[] {
  const isFollowed = (step: Step, index: number): boolean =>
    step.do === 'change' &&
    steps.slice(index + 1).some((later) => later.do === 'change' && later.list === step.list);
  return [...steps.entries()]
    .filter(([index, step]) => isFollowed(step, index))
    .slice(-1)
    .map(
      ([index]) =>
        (draft) =>
          startFrom(draft, index),
    );
}

function silenceChanges({ changes = [], steps = [] }: Scenario): void {
  for (const change of [...changes, ...steps.filter((step) => step.do === 'change')])
    change.announce = false;
}

function plainProbes(draft: Scenario): void {
  draft.steps = stepsOf(draft).map((step) =>
    step.do === 'call' ? { ...step, probes: ['valid', 'wrong-type'] } : step,
  );
}

export const WITHOUT_IN_EVENTS = {
  'missing-list': (): Edit[] => [addMissingLists],
  neighbours: without('neighbours'),
  spelling: without('splitFrames', 'replies', 'framing'),
  faults: without('faults', 'onRequest'),
  'single-page': (): Edit[] => [(draft) => dropSteps(draft, (step) => step.do === 'page')],
  overlap: (): Edit[] => [separateChanges],
  'earlier-changes': laterStarts,
  notification: (): Edit[] => [silenceChanges],
  reload: firstLoads,
  probes: (_scenario: Scenario, tool: string | undefined): Edit[] =>
    tool === undefined ? [] : [plainProbes],
};
