import type { Entry, ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import { identityOf, type Page, type Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';

/** Serves the last list when a reload fails. */
export class Tolerant extends Client {
  override async list(kind: ListKind): Promise<Entry[]> {
    try {
      return await super.list(kind);
    } catch (error) {
      if (!this.catalogs.has(kind)) throw error;
      return this.peek(kind);
    }
  }
}

/**
 * Also keeps its templates, which have no notification of their own. It lists the last of two
 * equal names, and leaves out a tool whose schema does not compile.
 */
export class Caching extends Tolerant {
  protected override onListChanged(kind: ListKind): void {
    if (kind !== 'resourceTemplates') super.onListChanged(kind);
  }

  protected override offers(tool: Message, walk: Walk): boolean {
    return super.offers(tool, walk) && this.compiles(tool);
  }

  protected override addItem({ items, walk }: Catalog, item: Message): void {
    items.set(identityOf(walk.kind, item), item);
  }
}

/**
 * Caches as 2026-07-28 describes it: each page has its own clock, a `ttlMs` of 0 is stale at once,
 * and an expired page is fetched again by its cursor while the others stay.
 */
export class PageCaching extends Client {
  protected override hasExpired({ walk }: Catalog): boolean {
    return walk.session.modern && !walk.pages.every(isFresh);
  }

  protected override async fetchPage(walk: Walk, cursor: unknown): Promise<Page> {
    const last = this.catalogs.get(walk.kind)?.walk;
    const reusable = last?.session === walk.session && last.asOf === walk.asOf;
    const cached = last?.pages[walk.pages.length];
    if (reusable && walk.spent.failures === 0 && cached && cached.cursor === cursor) {
      if (isFresh(cached)) return cached;
    }
    return super.fetchPage(walk, cursor);
  }
}

function isFresh({ expiresAt }: Page): boolean {
  return expiresAt !== Infinity && performance.now() < expiresAt;
}
