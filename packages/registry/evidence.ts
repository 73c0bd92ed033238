import { digest, type ListKind } from '#model';
import type { Acceptance } from './call.js';
import type { Definition, Digests } from './catalog.js';
import type { CallRefusal } from './errors.js';
import type { ListState } from './list-state.js';
import type { ServerIdentity } from './page.js';

/** What the registry made of one call. */
export interface Decision {
  /** The digest of the tool's name, or with `content` the name. */
  tool: string;
  outcome: Acceptance | CallRefusal;
  /** The definition that the call was held to. */
  digests?: Digests;
}

export interface ListEvidence {
  /** The identity on the pages, in revisions that put it there. */
  server?: ServerIdentity;
  pages: number;
  bytes: number;
  /** The digest of each cursor sent, in order. */
  cursors: string[];
  count: number;
  items: { identity: string; digests: Digests; definition?: Definition }[];
  excluded: { identity: string; reason?: string }[];
}

/** What the registry holds and has decided, as JSON that is safe to log. */
export interface Evidence {
  sdk: string | undefined;
  server: ServerIdentity | undefined;
  revision: string | undefined;
  lists: Partial<Record<ListKind, ListEvidence>>;
  /** The lists whose latest discovery published nothing, and why. */
  failures: Partial<Record<ListKind, NonNullable<ListState['lastFailure']>>>;
  /** The latest calls, oldest first. */
  decisions: Decision[];
}

export function gatherEvidence(
  states: ListState[],
  decisions: Decision[],
  content: boolean,
): Pick<Evidence, 'lists' | 'failures' | 'decisions'> {
  const show = (identity: string): string => (content ? identity : digest(identity));
  const lists: Evidence['lists'] = {};
  const failures: Evidence['failures'] = {};
  for (const { kind, catalog, lastFailure } of states) {
    if (lastFailure) failures[kind] = lastFailure;
    if (!catalog) continue;
    lists[kind] = {
      ...(catalog.server && { server: { ...catalog.server } }),
      pages: catalog.pages,
      bytes: catalog.bytes,
      cursors: [...catalog.cursors],
      count: catalog.entries.size,
      items: Array.from(catalog.entries, ([identity, { digests, definition }]) => ({
        identity: show(identity),
        digests,
        ...(content && { definition }),
      })),
      excluded: Array.from(catalog.excluded, ([identity, reason]) => ({
        identity: show(identity),
        ...(content && { reason }),
      })),
    };
  }
  return { lists, failures, decisions: decisions.map((d) => ({ ...d, tool: show(d.tool) })) };
}
