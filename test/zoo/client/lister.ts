import type { Entry, ListKind } from '#model';
import type { Message } from '../rpc/channel.js';
import { hasSoundHeaders } from '../rpc/headers.js';
import { Walker, identityOf, type Walk } from './walker.js';

/** A finished walk, as the application sees it. */
export interface Catalog {
  walk: Walk;
  items: Map<string, Message>;
  expiresAt: number;
}

/** The middle layer: it keeps each list until it is invalidated, and reloads on the next use. */
export class Lister extends Walker {
  protected readonly catalogs = new Map<ListKind, Catalog>();
  protected readonly loading = new Map<ListKind, Promise<void>>();

  async list(kind: ListKind): Promise<Entry[]> {
    if (this.isStale(kind)) await this.reload(kind);
    return this.peek(kind);
  }

  peek(kind: ListKind): Entry[] {
    const items = this.catalogs.get(kind)?.items.values() ?? [];
    return Array.from(items, (item) => this.entryOf(item));
  }

  async refresh(kind: ListKind): Promise<void> {
    this.invalidations[kind]++;
    await this.reload(kind);
  }

  async page(kind: ListKind, cursor?: string): Promise<Message[]> {
    const spent = { requests: 0, failures: 0 };
    const walk = { kind, session: await this.session(), asOf: 0, pages: [], spent };
    return (await this.fetchPage(walk, cursor)).items;
  }

  protected isStale(kind: ListKind): boolean {
    const catalog = this.catalogs.get(kind);
    if (!catalog || catalog.walk.session.lost) return true;
    return catalog.walk.asOf !== this.invalidations[kind] || this.hasExpired(catalog);
  }

  protected hasExpired({ expiresAt }: Catalog): boolean {
    return expiresAt !== Infinity && performance.now() >= expiresAt;
  }

  /** One walk at a time: a caller joins the running one, which restarts if it is outdated. */
  protected reload(kind: ListKind): Promise<void> {
    let running = this.loading.get(kind);
    if (!running) {
      running = this.load(kind).finally(() => this.loading.delete(kind));
      this.loading.set(kind, running);
    }
    return running;
  }

  protected async load(kind: ListKind): Promise<void> {
    this.publish(this.catalogOf(await this.walk(kind)));
  }

  protected catalogOf(walk: Walk): Catalog {
    const catalog: Catalog = { walk, items: new Map(), expiresAt: Infinity };
    for (const page of walk.pages) {
      catalog.expiresAt = Math.min(catalog.expiresAt, page.expiresAt);
      for (const item of page.items) {
        if (walk.kind !== 'tools' || this.offers(item, walk)) this.addItem(catalog, item);
      }
    }
    return catalog;
  }

  protected offers(tool: Message, { session }: Walk): boolean {
    return !session.modern || this.route.wire !== 'http' || hasSoundHeaders(tool);
  }

  /** Of two items with one name, the first stays. */
  protected addItem({ items, walk }: Catalog, item: Message): void {
    const identity = identityOf(walk.kind, item);
    if (!items.has(identity)) items.set(identity, item);
  }

  protected publish(catalog: Catalog): void {
    this.catalogs.set(catalog.walk.kind, catalog);
  }

  protected entryOf(item: Message): Entry {
    return item as Entry;
  }
}
