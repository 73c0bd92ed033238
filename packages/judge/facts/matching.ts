import { jsonEqual, type Item, type SeenEntry } from '#model';
import type { ListLog } from './list-log.js';

/** An entry, and the served definitions that it may stand for: all under one identity. */
export interface Match {
  entry: SeenEntry;
  log: ListLog;
  identity: string;
  items: Item[];
}

export function hasSchemasOf(entry: SeenEntry, { definition }: Item): boolean {
  const { inputSchema, outputSchema } = entry;
  return (
    (inputSchema === undefined || jsonEqual(inputSchema, definition.inputSchema)) &&
    (outputSchema === undefined || jsonEqual(outputSchema, definition.outputSchema))
  );
}

/** Keeps those that pass, unless none does. */
function narrow<Value>(values: Value[], passes: (value: Value) => boolean): Value[] {
  if (values.length < 2) return values;
  const kept = values.filter(passes);
  return kept.length > 0 ? kept : values;
}

/** Finds the served definitions behind the entries of one answer. */
export function matchEntries(
  entries: SeenEntry[],
  logs: ListLog[],
): { matches: Match[]; unmatched: SeenEntry[] } {
  const matches: Match[] = [];
  const unmatched: SeenEntry[] = [];
  // Where several definitions fit an entry, one that no earlier entry took is preferred.
  const taken = new Set<Item>();
  let byName: Map<unknown, Item[]>[] | undefined;

  const lookUp = (
    entry: SeenEntry,
    find: (log: ListLog, index: number) => Item[] | undefined,
  ): Match | undefined => {
    let best: Match | undefined;
    for (const [index, log] of logs.entries()) {
      const found = find(log, index);
      if (!found) continue;
      const named = narrow(found, ({ identity }) => identity === entry.identity);
      const fitting = narrow(named, (item) => hasSchemasOf(entry, item));
      const [first] = narrow(fitting, (item) => !taken.has(item)) as [Item];
      const items = narrow(fitting, ({ identity }) => identity === first.identity);
      if (!best || taken.has(best.items[0] as Item))
        best = { entry, log, identity: first.identity, items };
    }
    return best;
  };
  /** An adapter may give a resource by its name alone. */
  const resourceNamed = (name: string, index: number): Item[] | undefined => {
    byName ??= logs.map((log) => {
      const names = new Map<unknown, Item[]>();
      for (const item of log.served) {
        names.set(item.definition.name, [...(names.get(item.definition.name) ?? []), item]);
      }
      return names;
    });
    return byName[index]?.get(name);
  };

  for (const entry of entries) {
    const { marker, identity, name } = entry;
    const match =
      (marker === undefined ? undefined : lookUp(entry, (log) => log.servedByMarker.get(marker))) ??
      lookUp(entry, (log) => log.servedByIdentity.get(identity)) ??
      (identity === name ? lookUp(entry, (_log, index) => resourceNamed(name, index)) : undefined);
    if (!match) {
      unmatched.push(entry);
      continue;
    }
    matches.push(match);
    for (const item of match.items) taken.add(item);
  }
  return { matches, unmatched };
}
