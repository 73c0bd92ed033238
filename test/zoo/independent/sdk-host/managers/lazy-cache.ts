import { Catalog, type CallPolicy } from '../core/catalog.js';
import type { Session } from '../core/session.js';
import type { Json, Manager } from '../core/types.js';
import type { Walker } from '../core/walker.js';

/** Walks on the first use after a change, a failure or ten minutes. Callers share a running walk. */
export class LazyCache implements Manager {
  readonly session: Session;
  protected current?: Catalog;
  protected failed = false;
  private pending?: Promise<Catalog>;

  constructor(
    private readonly walker: Walker,
    private readonly policy: CallPolicy = {},
  ) {
    this.session = walker.session;
  }

  protected get stale() {
    if (!this.current || this.failed) return true;
    return (
      this.current.listing.version !== this.session.versions.tools ||
      Date.now() - this.current.loadedAt > 600_000
    );
  }

  protected reload(): Promise<Catalog> {
    return (this.pending ??= this.load());
  }

  private async load() {
    try {
      this.current = new Catalog(await this.walker.walk('tools'), this.session, this.policy);
      this.failed = false;
      return this.current;
    } catch (error) {
      this.failed = true;
      throw error;
    } finally {
      this.pending = undefined;
    }
  }

  peek() {
    return this.current?.listing.items ?? [];
  }

  async list() {
    return this.stale ? (await this.reload()).listing.items : this.peek();
  }

  async refresh() {
    const wanted = ++this.session.versions.tools;
    // A shared walk may have read its last page just before.
    if ((await this.reload()).listing.version < wanted) await this.reload();
  }

  async call(name: string, args: Json) {
    return (this.current ?? (await this.reload())).call(name, args);
  }

  close() {
    return this.session.close();
  }
}
