import { ignore } from './peer.js';
import type { Catalog } from './walker.js';

/** Holds the last whole catalog. One load runs at a time, and at most one waits behind it. */
export class Slot {
  value?: Catalog;
  private running?: Promise<Catalog>;
  private queued?: Promise<Catalog>;

  constructor(private readonly load: () => Promise<Catalog>) {}

  get busy() {
    return Boolean(this.queued ?? this.running);
  }

  /** Shares a load that is under way. */
  join() {
    return this.queued ?? this.running ?? this.start();
  }

  /** Gives the result of a load that starts after this call. */
  reload() {
    if (!this.running) return this.join();
    return (this.queued ??= this.running.catch(ignore).then(() => {
      this.queued = undefined;
      return this.start();
    }));
  }

  private start() {
    const stored = this.load().then((catalog) => (this.value = catalog));
    return (this.running = stored.finally(() => (this.running = undefined)));
  }
}
