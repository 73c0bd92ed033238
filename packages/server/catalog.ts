import {
  LISTS,
  itemOf,
  layOut,
  madeUpCursor,
  type Item,
  type Json,
  type LaidOutPage,
  type ListKind,
  type Listing,
  type VersionEvent,
} from '#model';

/** A page of one version. */
export interface Position {
  version: VersionEvent;
  index: number;
}

interface Issued extends Position {
  epoch: number;
  token: string | undefined;
}

const cursorKey = (cursor: Json): string =>
  typeof cursor === 'string' ? `"${cursor}` : JSON.stringify(cursor);

/** A client that cached a page under a repeated cursor would never see the next one. */
function uncacheRepeats(pages: LaidOutPage[]): void {
  if (pages.every((page) => page.ttlMs === 0)) return;
  if (new Set(pages.map((page) => page.next)).size === pages.length) return;
  for (const page of pages) page.ttlMs = 0;
}

/** As cheap as an item can be, for the server and the client alike. */
function bareItem(list: ListKind, name: string): Item {
  const identity = LISTS[list].identity === 'name' ? name : `pagewalk://items/${name}`;
  const definition = {
    name,
    [LISTS[list].identity]: identity,
    ...(list === 'tools' && { inputSchema: { type: 'object' } }),
  };
  return { identity, key: identity, marker: undefined, madeUp: false, definition };
}

/** The versions of one list, and the cursors that lead into them. */
export class Catalog {
  current: VersionEvent;
  private readonly versions: VersionEvent[] = [];
  private readonly views = new Map<string | undefined, VersionEvent>();
  /** The latest issue of a cursor wins, which is how a repeated one advances by position. */
  private readonly issued = new Map<string, Issued>();
  private readonly indexes = new Map<VersionEvent, Map<string, Item>>();
  private epoch = 0;
  /** The items on each page that an endless list makes up. */
  endlessPageSize = 1;

  constructor(
    readonly list: ListKind,
    listing: Listing,
    private readonly server: number,
    private readonly record: (version: VersionEvent) => void,
  ) {
    this.current = this.add(listing, 'live');
  }

  publish(listing: Listing, cursors: VersionEvent['cursors']): void {
    this.current = this.add(listing, cursors);
  }

  addView(token: string, listing: Listing): void {
    this.views.set(token, this.add(listing, 'snapshot', { view: true }));
  }

  expireCursors(): void {
    this.epoch++;
  }

  /** The page that a cursor was issued for, whether or not it still works. */
  indexOf(cursor: Json | undefined): number | undefined {
    return cursor === undefined ? 0 : this.issued.get(cursorKey(cursor))?.index;
  }

  /** Where a request leads now, or `undefined` if its cursor no longer works. */
  locate(cursor: Json | undefined, token: string | undefined): Position | undefined {
    if (cursor === undefined) return { version: this.versionFor(token), index: 0 };
    const issued = this.issued.get(cursorKey(cursor));
    if (!issued || issued.epoch !== this.epoch || issued.token !== token) return undefined;
    let { version } = issued;
    if (version.view) return issued;
    for (const later of this.versions.slice(version.version + 1)) {
      if (later.cursors === 'expire') return undefined;
      if (later.cursors === 'live') version = later;
    }
    return { version, index: issued.index };
  }

  pageAt({ version, index }: Position): LaidOutPage {
    const scripted = version.pages[index];
    if (scripted) return scripted;
    const cacheScope = version.pages[0]?.cacheScope ?? 'private';
    if (!version.endless) return { items: [], next: undefined, ttlMs: 0, cacheScope };
    const items = [itemOf(this.list, `endless_${index + 1}`, this.server)];
    while (items.length < this.endlessPageSize)
      items.push(bareItem(this.list, `endless_${index + 1}_${items.length}`));
    const next = madeUpCursor(this.list, version.version, index + 1, this.server);
    return { items, next, ttlMs: 0, cacheScope };
  }

  /** Makes the cursor of a page that was sent work. */
  issue({ version, index }: Position, next: Json | undefined, token: string | undefined): void {
    if (next === undefined || next === null) return;
    const closesCycle =
      typeof next === 'string' && !version.endless && index === version.pages.length - 1;
    const leadsTo = closesCycle
      ? version.pages.findLastIndex((page, at) => at < index && page.next === next) + 1
      : index + 1;
    this.issued.set(cursorKey(next), { version, index: leadsTo, epoch: this.epoch, token });
  }

  /** The first current item with this name, URI or template. */
  find(identity: string, token: string | undefined): Item | undefined {
    const version = this.versionFor(token);
    let index = this.indexes.get(version);
    if (!index) {
      index = new Map();
      for (const { items } of version.pages) {
        for (const item of items) if (!index.has(item.identity)) index.set(item.identity, item);
      }
      this.indexes.set(version, index);
    }
    return index.get(identity);
  }

  private versionFor(token: string | undefined): VersionEvent {
    return this.views.get(token) ?? this.current;
  }

  private add(
    listing: Listing,
    cursors: VersionEvent['cursors'],
    extra?: { view: true },
  ): VersionEvent {
    const { list, server } = this;
    const version = this.versions.length;
    const pages = layOut(list, listing, version, server);
    uncacheRepeats(pages);
    const endless = listing.endless === true;
    const event: VersionEvent = {
      type: 'version',
      server,
      list,
      version,
      pages,
      endless,
      cursors,
      ...extra,
    };
    this.versions.push(event);
    this.record(event);
    return event;
  }
}
