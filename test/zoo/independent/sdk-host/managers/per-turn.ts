import { Catalog } from '../core/catalog.js';
import type { Json, Kind, Manager } from '../core/types.js';
import type { Walker } from '../core/walker.js';

/** Caches no list: each turn of the agent queues up for a walk of its own, of at most two minutes. */
export class PerTurn implements Manager {
  private queue: Promise<unknown> = Promise.resolve();
  private offered?: Catalog;

  constructor(private readonly walker: Walker) {}

  list(kind: Kind) {
    const turn = this.queue.then(async () => {
      const listing = await this.walker.walk(kind, AbortSignal.timeout(120_000));
      if (kind === 'tools') this.offered = new Catalog(listing, this.walker.session);
      return listing.items;
    });
    this.queue = turn.catch(() => {});
    return turn;
  }

  async refresh(kind: Kind) {
    await this.list(kind);
  }

  async call(name: string, args: Json) {
    if (!this.offered) await this.list('tools');
    return this.offered!.call(name, args);
  }

  close() {
    return this.walker.session.close();
  }
}
