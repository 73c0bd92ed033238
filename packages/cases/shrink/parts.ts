import { LIST_KINDS, type ListKind, type Scenario, type Step } from '#model';
import { chunks, drop, triggersOf, type Edit } from './edits.js';

const listOf = (step: Step): ListKind | undefined =>
  step.do === 'wait' || step.do === 'release'
    ? undefined
    : step.do === 'call'
      ? 'tools'
      : (step.list ?? 'tools');

export function dropSteps(
  draft: Scenario,
  isDropped: (step: Step, index: number) => boolean,
): void {
  const { steps } = draft;
  if (!steps) return;
  const isKept = (step: Step, index: number): boolean => !isDropped(step, index);
  for (const { at } of triggersOf(draft)) {
    if (at.step !== undefined) at.step = steps.slice(0, at.step - 1).filter(isKept).length + 1;
  }
  draft.steps = steps.filter(isKept);
}

function dropLists(draft: Scenario, lists: ListKind[]): void {
  const isOther = ({ list = 'tools' }: { list?: ListKind | undefined }): boolean =>
    !lists.includes(list);
  for (const server of [draft, ...(draft.neighbours ?? [])]) {
    for (const list of lists) drop(server, list);
    server.changes &&= server.changes.filter(isOther);
    server.faults &&= server.faults.filter(isOther);
  }
  dropSteps(draft, (step) => lists.some((list) => list === listOf(step)));
}

/** Starts from the list that a later change brings, so that the change can go. */
export function startFrom(draft: Scenario, index: number): void {
  const step = draft.steps?.[index];
  if (step?.do !== 'change') return;
  draft[step.list ?? 'tools'] = { pages: step.pages, endless: step.endless };
  dropSteps(draft, (_, at) => at <= index);
  for (const { at } of triggersOf(draft)) if (at.step === 1) drop(at, 'step');
}

const OPTIONAL = [
  'neighbours',
  'faults',
  'changes',
  'handlers',
  'onRequest',
  'framing',
  'splitFrames',
  'replies',
  'capabilities',
  'authorizations',
];

/** Edits that take out whole parts: lists, steps, faults and changes. */
export function* withoutParts(scenario: Scenario): Generator<Edit> {
  const present = LIST_KINDS.filter((list) => scenario[list]);
  const groups: ListKind[][] = [['tools'], ['prompts'], ['resources', 'resourceTemplates']];
  for (const lists of groups) {
    if (present.some((list) => !lists.includes(list))) yield (draft) => dropLists(draft, lists);
  }
  for (const key of OPTIONAL) if (key in scenario) yield (draft) => drop(draft, key);
  const { steps = [] } = scenario;
  yield (draft) => {
    drop(draft, 'steps');
    for (const { at } of triggersOf(draft)) drop(at, 'step');
  };
  for (const [index, step] of steps.entries()) {
    if (step.do === 'change') yield (draft) => startFrom(draft, index);
  }
  for (const [start, count] of chunks(steps.length)) {
    yield (draft) => dropSteps(draft, (_, index) => index >= start && index < start + count);
  }
  for (const key of ['faults', 'changes', 'neighbours'] as const) {
    for (const index of scenario[key]?.keys() ?? []) yield (draft) => draft[key]?.splice(index, 1);
  }
}

/** Edits that put options back to their defaults. */
export function* withoutOptions({
  steps = [],
  changes = [],
  faults = [],
}: Scenario): Generator<Edit> {
  for (const [index, step] of steps.entries()) {
    for (const key of ['reverse', 'announce', 'cursors']) {
      if (key in step) yield (draft) => drop(draft.steps?.[index], key);
    }
    if (step.do !== 'call' || (step.probes?.length ?? 0) < 2) continue;
    for (const at of step.probes?.keys() ?? []) {
      yield (draft) =>
        draft.steps?.splice(index, 1, { ...step, probes: step.probes?.toSpliced(at, 1) });
    }
  }
  for (const index of changes.keys()) {
    for (const key of ['announce', 'cursors']) yield (draft) => drop(draft.changes?.[index], key);
    yield (draft) => drop(draft.changes?.[index]?.at, 'inFlight');
  }
  for (const index of faults.keys()) yield (draft) => drop(draft.faults?.[index], 'times');
}
