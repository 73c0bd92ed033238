import {
  FAULTS,
  LIST_KINDS,
  unmetNeed,
  type Observable,
  UsageError,
  jsonCopy,
  type ListKind,
  type Revision,
  type Scenario,
  type Wire,
  type Needs,
} from '#model';
import { CHANGES } from './changes.js';
import { CURSORS } from './cursors.js';
import { DEFINITIONS } from './definitions.js';
import { FAILURES } from './failures.js';
import { LAYOUTS } from './layouts.js';
import { SERVERS } from './servers.js';
import type { CaseTemplate, Script } from './template.js';
import { onLists, onRefresh } from './variants.js';

export interface NamedCase {
  name: string;
  description: string;
  scenario(): Scenario;
  /** It applies to a client that reads any of these. */
  lists: ListKind[];
  needs: Needs;
  hasSteps: boolean;
}

/** What is known of a client. What is not known rules nothing out. */
export interface Target {
  lists: ListKind[];
  neighbours?: number | undefined;
  revision?: Revision | undefined;
  wire?: Wire | undefined;
  observable?: Partial<Observable> | undefined;
  realTime?: boolean | undefined;
}

const OTHER_LISTS = LIST_KINDS.filter((list) => list !== 'tools');

function caseOf(facts: Omit<NamedCase, 'scenario'>, build: () => Scenario): NamedCase {
  const { name, description } = facts;
  return { ...facts, scenario: () => jsonCopy({ name, description, ...build() }) as Scenario };
}

function variantsOf({
  name,
  description,
  script,
  toolsOnly,
  costly,
  needs: own,
}: CaseTemplate): NamedCase[] {
  // Only large layouts are built on demand, and none of them has steps or faults.
  const build = typeof script === 'function' ? script : (): Script => script;
  const { steps, faults = [] } = typeof script === 'function' ? ({} as Script) : script;
  const hasSteps = steps !== undefined;
  // With steps of its own, a case is about more than its fault.
  const needs = own ?? (!hasSteps && faults[0] ? FAULTS[faults[0].type].needs : {});
  const variant = (lists: ListKind[], refresh: boolean): NamedCase => {
    const others = lists.length > 1;
    const facts = {
      name: `${name}${others ? '.other-lists' : ''}${refresh ? '.refresh' : ''}`,
      description: `${description}${others ? ' On prompts, resources and templates.' : ''}${refresh ? ' On a refresh.' : ''}`,
      lists,
      needs,
      hasSteps: hasSteps || refresh,
    };
    return caseOf(facts, () => onLists(refresh ? onRefresh(build()) : build(), lists));
  };
  return [
    variant(['tools'], false),
    !hasSteps && variant(['tools'], true),
    !toolsOnly && variant(OTHER_LISTS, false),
    !toolsOnly && !hasSteps && !costly && variant(OTHER_LISTS, true),
  ].filter((named) => named !== false);
}

let all: NamedCase[] | undefined;

/** Every named case, whatever the client. */
export function corpus(): NamedCase[] {
  all ??= [
    ...[LAYOUTS, CURSORS, CHANGES, FAILURES, DEFINITIONS].flat().flatMap(variantsOf),
    ...SERVERS.map(({ script, needs = {}, ...facts }) => {
      const served = LIST_KINDS.filter((list) => script[list]);
      const lists = served.length > 0 ? served : [...LIST_KINDS];
      return caseOf({ ...facts, needs, lists, hasSteps: 'steps' in script }, () => script);
    }),
  ];
  return [...all];
}

/** Why a case means nothing for a client, if that is so. */
export function whyNotFor(
  { lists, needs, hasSteps }: NamedCase,
  target: Target,
): string | undefined {
  if (!lists.some((list) => target.lists.includes(list)))
    return 'the client reads none of its lists';
  if (needs.neighbours && !target.neighbours) return 'the case needs a host with several servers';
  if (hasSteps && target.observable?.steps === false)
    return 'the case has steps, which need an adapter or a worker';
  if (needs.virtualClock && target.realTime) return 'the case needs a virtual clock';
  const lacking = unmetNeed(needs, target);
  return lacking && `the case needs another ${lacking}`;
}

export function corpusFor(target: Target): NamedCase[] {
  return corpus().filter((named) => whyNotFor(named, target) === undefined);
}

export function namedCase(name: string): NamedCase {
  const found = corpus().find((named) => named.name === name);
  if (found) return found;
  const words = name
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const score = (other: string): number =>
    words.filter((word) => other.includes(word.slice(0, 4))).length;
  const near = corpus()
    .map((named) => named.name)
    .filter((other) => !other.includes('.') && score(other) > 0)
    .sort((a, b) => score(b) - score(a));
  const hint = near.length > 0 ? `Similar: ${near.slice(0, 3).join(', ')}. ` : '';
  throw new UsageError(
    `the corpus has no scenario named ${JSON.stringify(name)}. ${hint}\`pagewalk scenarios\` lists them all.`,
  );
}
