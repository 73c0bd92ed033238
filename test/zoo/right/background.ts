import { LIST_KINDS, type Entry, type ListKind } from '#model';
import { Client } from '../client/client.js';

/**
 * Reloads as soon as it is told, and never makes a caller wait for that. After a failed reload it
 * keeps the last list until it has a new reason to try.
 */
export class Background extends Client {
  private readonly wanted = new Set<ListKind>();

  override async list(kind: ListKind): Promise<Entry[]> {
    this.wanted.add(kind);
    const catalog = this.catalogs.get(kind);
    if (!catalog) await this.catchUp(kind);
    else if (catalog.walk.session.lost || this.hasExpired(catalog)) this.reloadAside(kind);
    return this.peek(kind);
  }

  override async refresh(kind: ListKind): Promise<void> {
    this.invalidations[kind]++;
    await this.catchUp(kind);
  }

  protected override onListChanged(kind: ListKind): void {
    super.onListChanged(kind);
    if (this.wanted.has(kind) || this.catalogs.has(kind)) this.schedule(kind);
  }

  protected schedule(kind: ListKind): void {
    this.reloadAside(kind);
  }

  protected reloadAside(kind: ListKind): void {
    this.catchUp(kind).catch(() => {});
  }

  /** A notification can arrive between the end of a walk and the end of its reload. */
  private async catchUp(kind: ListKind): Promise<void> {
    for (let seen = -1; seen !== this.invalidations[kind];) {
      seen = this.invalidations[kind];
      try {
        await this.reload(kind);
        seen = this.catalogs.get(kind)?.walk.asOf ?? seen;
      } catch (error) {
        if (seen === this.invalidations[kind]) throw error;
      }
    }
  }
}

/** Waits until notifications pause, and shows the old list until then. */
export class Debouncing extends Background {
  private readonly timers = new Map<ListKind, NodeJS.Timeout>();

  override async close(): Promise<void> {
    this.timers.forEach((timer) => clearTimeout(timer));
    await super.close();
  }

  protected override schedule(kind: ListKind): void {
    const timer = setTimeout(() => this.reloadAside(kind), 120);
    clearTimeout(this.timers.get(kind));
    this.timers.set(kind, timer);
  }
}

/** Walks all four lists side by side while it connects, and fails to connect if one fails. */
export class Eager extends Background {
  override async connect(): Promise<void> {
    await Promise.all(LIST_KINDS.map((kind) => this.list(kind)));
  }
}
