import { LIST_KINDS, type ListKind, type Scenario, type ServerScript } from '#model';
import { NAME_PREFIXES } from './oddities.js';

/** One page of one item for each of these lists. */
export function plainLists(lists: readonly ListKind[], suffix: string): ServerScript {
  return Object.fromEntries(
    lists.map((list) => [list, { pages: [{ items: [`${NAME_PREFIXES[list]}_${suffix}`] }] }]),
  );
}

/** The simplest case there is. A client that fails it has a broken adapter. */
export function controlCase(): Scenario {
  return {
    ...plainLists(LIST_KINDS, 'a'),
    steps: [
      ...LIST_KINDS.map((list) => ({ do: 'list' as const, list })),
      { do: 'call', probes: ['valid'] },
    ],
  };
}

/** The further servers of a host: those that the scenario scripts, and plain ones for the rest. */
export function neighboursOf(scenario: Scenario, count: number): ServerScript[] {
  const lists = LIST_KINDS.filter((list) => scenario[list]);
  return Array.from({ length: count }, (_, index) => ({
    revision: scenario.revision,
    ...(scenario.neighbours?.[index] ?? plainLists(lists, `of_server_${index + 2}`)),
  }));
}
