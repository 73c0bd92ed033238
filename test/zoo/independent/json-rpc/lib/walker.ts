import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type Json, RpcError } from './peer.js';
import { type Kind, LISTS, type Session } from './session.js';

export type Entry = Json & { name: string };
/** One whole version of one list. `since` is on the clock of `performance.now`. */
export interface Catalog {
  session: Session;
  kind: Kind;
  entries: Entry[];
  epoch: number;
  since: number;
  ttlMs: number;
}
export interface Progress {
  pages: number;
  elapsedMs: number;
}
export interface WalkPolicy {
  maxPages: number;
  maxItems: number;
  maxMs?: number;
  duplicates: 'refuse' | 'keep-first';
  /** Further tries for a failed page. The pause starts at `backOffMs` and doubles. */
  retries?: { count: number; backOffMs: number };
  beforePage?: () => Promise<void>;
}

const MAX_RESTARTS = 4;
const hasCode = (error: unknown, code: number) => error instanceof RpcError && error.code === code;
export const backOff = (baseMs: number, attempt: number) =>
  baseMs * 2 ** attempt * (0.75 + Math.random() / 2);
export const isCurrent = (catalog: Catalog, maxAgeMs = Infinity) =>
  catalog.epoch === catalog.session.epoch(catalog.kind) &&
  performance.now() - catalog.since < Math.min(catalog.ttlMs, maxAgeMs);

export async function readPage(session: Session, kind: Kind, cursor?: string) {
  const result = await session.request(LISTS[kind].method, cursor === undefined ? {} : { cursor });
  const next: unknown = result.nextCursor ?? undefined;
  const sound = (item: unknown) =>
    isObject(item) && typeof item.name === 'string' && typeof item[LISTS[kind].key] === 'string';
  if (!Array.isArray(result[kind]) || !result[kind].every(sound))
    throw new Error(`malformed ${kind} page`);
  if (next !== undefined && typeof next !== 'string') throw new Error('malformed nextCursor');
  const ttlMs: number = !session.modern ? Infinity : result.ttlMs > 0 ? result.ttlMs : 0;
  return { items: result[kind] as Entry[], next, ttlMs };
}

/** Turns pages into a catalog, or throws. */
export class Walker {
  constructor(protected readonly policy: WalkPolicy) {}

  async walk(session: Session, kind: Kind, abandoned?: AbortSignal): Promise<Catalog> {
    for (let restarts = 0; ; restarts++) {
      const catalog = await this.pass(session, kind, abandoned);
      if (catalog) return catalog;
      if (restarts === MAX_RESTARTS) throw new Error(`the ${kind} list does not hold still`);
      await sleep(backOff(120, restarts), undefined, { signal: session.peer.ended });
    }
  }

  protected mayGoOn({ pages, elapsedMs }: Progress): boolean {
    if (pages >= this.policy.maxPages) throw new Error(`more than ${this.policy.maxPages} pages`);
    if (elapsedMs > (this.policy.maxMs ?? Infinity))
      throw new Error('the list is too long to read in time');
    return true;
  }

  /** Gives nothing if the list changed or a cursor expired on the way. */
  private async pass(session: Session, kind: Kind, abandoned?: AbortSignal) {
    const catalog: Catalog = {
      session,
      kind,
      entries: [],
      epoch: session.epoch(kind),
      since: performance.now(),
      ttlMs: Infinity,
    };
    if (!session.offers(kind)) return catalog;
    const seen = new Set<string>();
    let cursor: string | undefined;
    let pages = 0;
    do {
      let page;
      try {
        page = await this.fetch(session, kind, cursor, abandoned);
      } catch (error) {
        if (cursor !== undefined && hasCode(error, -32602)) return undefined;
        // One capability stands for resources and templates, and a server may have only one of them.
        if (pages === 0 && LISTS[kind].family === 'resources' && hasCode(error, -32601))
          return { ...catalog, ttlMs: 0 };
        throw error;
      }
      if (session.epoch(kind) !== catalog.epoch) return undefined;
      for (const item of page.items) {
        const key = item[LISTS[kind].key];
        if (!seen.has(key)) catalog.entries.push(item);
        else if (this.policy.duplicates === 'refuse') throw new Error(`${key} is listed twice`);
        seen.add(key);
      }
      if (seen.size > this.policy.maxItems)
        throw new Error(`more than ${this.policy.maxItems} items`);
      catalog.ttlMs = Math.min(catalog.ttlMs, page.ttlMs);
      cursor = page.next;
    } while (
      cursor !== undefined &&
      this.mayGoOn({ pages: ++pages, elapsedMs: performance.now() - catalog.since })
    );
    return catalog;
  }

  private async fetch(session: Session, kind: Kind, cursor?: string, abandoned?: AbortSignal) {
    const { retries, beforePage } = this.policy;
    for (let attempt = 0; ; attempt++) {
      await beforePage?.();
      abandoned?.throwIfAborted();
      try {
        return await readPage(session, kind, cursor);
      } catch (error) {
        const final = session.closed || hasCode(error, -32601) || hasCode(error, -32602);
        if (final || !retries || attempt === retries.count) throw error;
        await sleep(backOff(retries.backOffMs, attempt), undefined, { signal: session.peer.ended });
      }
    }
  }
}
