import type { ListKind } from '#model';
import type { Catalog, Digests } from './catalog.js';

export interface ChangedItem {
  /** The name, URI or template. */
  identity: string;
  before: Digests;
  after: Digests;
  /** Whether its `inputSchema` or `outputSchema` is among what changed. */
  schemaDrift: boolean;
}

/** How a list differs from the one before it. Order does not count. */
export interface CatalogDiff {
  kind: ListKind;
  added: string[];
  removed: string[];
  /** A tool that comes back in another form is both added and changed. */
  changed: ChangedItem[];
}

export function diffCatalogs(kind: ListKind, old: Catalog | undefined, next: Catalog): CatalogDiff {
  const removed = [...(old?.entries.keys() ?? [])].filter((key) => !next.entries.has(key));
  const diff: CatalogDiff = { kind, added: [], removed, changed: [] };
  for (const [identity, { digests: after }] of next.entries) {
    if (!old?.entries.has(identity)) diff.added.push(identity);
    const before = old?.entries.get(identity)?.digests ?? old?.departed.get(identity);
    if (before && before.definition !== after.definition) {
      const schemaDrift =
        before.inputSchema !== after.inputSchema || before.outputSchema !== after.outputSchema;
      diff.changed.push({ identity, before, after, schemaDrift });
    }
  }
  return diff;
}

export function isEmptyDiff({ added, removed, changed }: CatalogDiff): boolean {
  return added.length + removed.length + changed.length === 0;
}

/** The `approve` option turned a new list down. */
export class DriftRefusedError extends Error {
  override name = 'DriftRefusedError';

  constructor(readonly diff: CatalogDiff) {
    super(`The changes to the ${diff.kind} list were not approved. The last list stays in use.`);
  }
}
