import type { ListKind, Listing, Scenario, Step } from '#model';
import { NAME_PREFIXES } from '../oddities.js';
import { CALL, LIST, PEEK, REFRESH, WAIT, type Script } from './template.js';

/** The same script as the second version of a list that began as one plain page. */
export function onRefresh({ pages, endless, changes, faults, server }: Script): Script {
  const armed = <Point extends { at: { page: number } }>(point: Point): Point => ({
    ...point,
    at: { ...point.at, step: 2 },
  });
  return {
    pages: [{ items: ['o'] }],
    steps: [LIST, { do: 'change', pages, endless }, WAIT, PEEK, REFRESH, LIST, CALL],
    ...(changes && { changes: changes.map(armed) }),
    ...(faults && { faults: faults.map(armed) }),
    ...(server && { server }),
  };
}

function named<Given extends Listing>(listing: Given, list: ListKind): Given {
  const nameOf = (item: string): string =>
    /^[a-z]$/.test(item) ? `${NAME_PREFIXES[list]}_${item}` : item;
  const pages = listing.pages.map((page) => ({
    ...page,
    items: page.items.map((item) => (typeof item === 'string' ? nameOf(item) : item)),
  }));
  return { ...listing, pages };
}

/** Plays a script on each of these lists side by side: each step is taken for all before the next. */
export function onLists(
  { changes, faults, steps, server, ...listing }: Script,
  lists: ListKind[],
): Scenario {
  const on = (list: ListKind): { list?: ListKind } => (list === 'tools' ? {} : { list });
  const spread = (step: Step): Step[] => {
    if (step.do === 'wait' || step.do === 'release') return [step];
    if (step.do === 'call') return lists.includes('tools') ? [step] : [];
    return lists.map((list) => ({
      ...(step.do === 'change' ? named(step, list) : step),
      ...on(list),
    }));
  };
  const spreadSteps = steps?.map(spread) ?? [];
  const moved = <At extends { step?: number | undefined }>(at: At): At =>
    at.step === undefined
      ? at
      : { ...at, step: spreadSteps.slice(0, at.step - 1).flat().length + 1 };
  return {
    ...Object.fromEntries(lists.map((list) => [list, named(listing, list)])),
    ...(changes && {
      changes: lists.flatMap((list) =>
        changes.map((change) => ({ ...named(change, list), ...on(list), at: moved(change.at) })),
      ),
    }),
    ...(faults && {
      faults: lists.flatMap((list) =>
        faults.map((fault) => ({ ...fault, ...on(list), at: moved(fault.at) })),
      ),
    }),
    ...(steps && { steps: spreadSteps.flat() }),
    ...server,
  };
}
