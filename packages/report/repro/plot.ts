import {
  LIST_KINDS,
  MODERN,
  UsageError,
  layOut,
  type Change,
  type Fault,
  type Finding,
  type Item,
  type LaidOutPage,
  type ListKind,
  type Listing,
  type Report,
  type Revision,
  type Step,
  type Wire,
} from '#model';
import { serversIn } from '../trace-words.js';

/** One version of a list, and the constant that holds it in the generated file. */
export interface Version {
  name: string;
  list: ListKind;
  pages: LaidOutPage[];
  endless: boolean;
  cyclic: boolean;
}

/** A finding with its scenario worked out, from which each part of the file is written. */
export interface Plot {
  finding: Finding;
  cause: string;
  /** The list that the finding is about. */
  list: ListKind;
  revision: Revision;
  modern: boolean;
  wire: Wire;
  steps: Step[];
  faults: Fault[];
  changes: Change[];
  /** The changes that can fall between two pages of a walk. */
  midWalk: Change[];
  /** What the cursors of an earlier version lead to. */
  oldCursors: NonNullable<Change['cursors']>;
  versions: Map<Listing, Version>;
  refuse(why: string): never;
}

/** Without steps the driver lists each kind and probes the tools. */
function stepsOf({ scenario }: Finding): Step[] {
  const lists = LIST_KINDS.filter((list) => scenario[list]);
  const usual = lists.flatMap((list): Step[] =>
    list === 'tools' ? [{ do: 'list' }, { do: 'call' }] : [{ do: 'list', list }],
  );
  return scenario.steps ?? usual;
}

function versionsOf({ scenario }: Finding, changes: Change[]): Map<Listing, Version> {
  const versions = new Map<Listing, Version>();
  for (const list of LIST_KINDS) {
    const later = changes.filter((change) => (change.list ?? 'tools') === list);
    for (const [number, listing] of (scenario[list] ? [scenario[list], ...later] : []).entries()) {
      const pages = layOut(list, listing, number);
      const endless = listing.endless === true;
      const cyclic = !endless && typeof pages.at(-1)?.next === 'string';
      const name = later.length > 0 ? `${list}V${number + 1}` : list;
      versions.set(listing, { name, list, pages, endless, cyclic });
    }
  }
  return versions;
}

/** Whether a page is held back while the step at this index runs. */
export function isHeldAt(steps: Step[], index: number): boolean {
  const last = steps.slice(0, index).findLast((step) => ['hold', 'release'].includes(step.do));
  return last?.do === 'hold';
}

export function plotOf(finding: Finding, client: Report['client']): Plot {
  const refuse = (why: string): never => {
    throw new UsageError(
      `cannot write a faithful stand-alone reproduction of ${finding.id}: ${why}. ` +
        'Replay its scenario with `pagewalk check --scenario`, or serve it with `pagewalk serve`.',
    );
  };
  const { scenario } = finding;
  const { faults = [], changes: triggered = [], revision = client.revision } = scenario;
  if (finding.known) refuse('a known finding is not shrunk, so run without the baseline');
  if (scenario.neighbours?.length || serversIn(finding.trace) > 1)
    refuse('it takes several servers');
  if (scenario.authorizations) refuse('it takes several authorizations');
  if (scenario.splitFrames && client.wire !== 'memory') refuse('it takes frames cut in two');
  if (faults.some(({ type }) => type === 'identity')) refuse("the server's identity changes");
  const needsSession = ({ type }: Fault): boolean =>
    ['expire-session', 'reconnect', 'drop-stream'].includes(type);
  if (client.wire === 'http' && faults.some(needsSession)) refuse('it breaks an HTTP session');

  const steps = stepsOf(finding);
  const stepChanges = steps.filter((step) => step.do === 'change');
  const changes: Change[] = [...triggered, ...stepChanges];
  const midWalk = [
    ...triggered,
    ...stepChanges.filter((step) => isHeldAt(steps, steps.indexOf(step))),
  ];
  const [oldCursors = 'live', ...otherWays] = new Set(midWalk.map((one) => one.cursors ?? 'live'));
  if (otherWays.length > 0) refuse('its changes treat old cursors in different ways');
  if (new Set(triggered.map(({ at }) => at.inFlight === true)).size > 1) {
    refuse('it has changes both before and after a page is read');
  }
  return {
    finding,
    cause: finding.id.slice(finding.rule.length + 1),
    list: finding.subject.list,
    revision,
    modern: revision === MODERN,
    wire: client.wire,
    steps,
    faults,
    changes,
    midWalk,
    oldCursors,
    versions: versionsOf(finding, changes),
    refuse,
  };
}

export function versionsIn({ versions }: Plot, list: ListKind): Version[] {
  return [...versions.values()].filter((version) => version.list === list);
}

export function itemsIn({ pages }: Version): Item[] {
  return pages.flatMap((page) => page.items);
}

export function listsOf({ finding }: Plot): ListKind[] {
  return LIST_KINDS.filter((list) => finding.scenario[list]);
}

/** Whether a version has one name, URI or template twice. */
export function hasTwins(version: Version): boolean {
  const items = itemsIn(version);
  return new Set(items.map((item) => item.identity)).size < items.length;
}

/** Whether the server does anything for which a client may throw, or keep an older list. */
export function excusesRefusal({ versions, faults, oldCursors }: Plot): boolean {
  const isBroken = (version: Version): boolean =>
    version.endless ||
    version.cyclic ||
    hasTwins(version) ||
    version.pages.some(({ next }) => next !== undefined && typeof next !== 'string');
  return faults.length > 0 || oldCursors === 'expire' || [...versions.values()].some(isBroken);
}
