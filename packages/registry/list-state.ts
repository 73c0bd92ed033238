import { AsyncLocalStorage } from 'node:async_hooks';
import { isObject, type ListKind } from '#model';
import { Budget } from './budget.js';
import type { Catalog } from './catalog.js';
import { DriftRefusedError, diffCatalogs, isEmptyDiff, type CatalogDiff } from './diff.js';
import { IncompleteCatalogError, WalkFailure, type IncompleteReason } from './errors.js';
import type { Limits } from './limits.js';

export interface ListHooks {
  discover(budget: Budget): Promise<Catalog>;
  approve: ((diff: CatalogDiff) => boolean | Promise<boolean>) | undefined;
  /** Resolves to `false` if the application did not get the news. */
  onStale(): Promise<boolean>;
  onExcluded(reasons: Map<string, string>): void;
}

interface Discovery {
  done: Promise<void>;
  budget: Budget;
  controller: AbortController;
  startedAt: number;
  waiters: number;
}

const LONGEST_BACKOFF_MS = 10_000;

const isTimeout = ({ reason, cause }: WalkFailure): boolean =>
  reason === 'timed-out' || (isObject(cause) && cause.name === 'TimeoutError');

/** The published version of one list, and the one discovery at a time that may replace it. */
export class ListState {
  catalog: Catalog | undefined;
  /** Why the latest discovery published nothing. */
  lastFailure: IncompleteReason | 'not-approved' | undefined;
  /** Grows with each reason to doubt the pages fetched so far. */
  epoch = 0;
  /** The latest epoch whose list `approve` turned down. Asking again would change nothing. */
  #refusedEpoch = -1;
  /** The latest of the discoveries that have failed in a row. */
  #failed: { epoch: number; count: number; retryAt: number } | undefined;
  #reminder: NodeJS.Timeout | undefined;
  #announcedEpoch = -1;
  /** The epoch of the announcement that `onStale` last told of. */
  #reportedEpoch = -1;
  #running: Discovery | undefined;
  /** Holds the budget of a discovery in the code that its `approve` runs. */
  readonly #approving = new AsyncLocalStorage<Budget>();
  #closed = false;

  constructor(
    readonly kind: ListKind,
    readonly limits: Limits,
    readonly hooks: ListHooks,
  ) {}

  get isFresh(): boolean {
    return this.catalog?.epoch === this.epoch && performance.now() < this.catalog.expiresAt;
  }

  /** Such a caller must not wait for the discovery, which waits for it. */
  get isInsideApprove(): boolean {
    return this.#running !== undefined && this.#approving.getStore() === this.#running.budget;
  }

  get #settledEpoch(): number {
    return Math.max(this.catalog?.epoch ?? -1, this.#refusedEpoch);
  }

  announce(): void {
    this.#announcedEpoch = ++this.epoch;
    this.#report();
  }

  /** Marks a catalog as outdated. Many callers that found it so cause one walk. */
  doubt(catalog: Catalog): void {
    if (catalog === this.catalog && this.#settledEpoch === this.epoch) this.epoch++;
  }

  /** Resolves with a catalog whose walk began after everything that is known now. */
  async update(patience: Budget): Promise<Catalog> {
    if (this.catalog && this.isInsideApprove) return this.catalog;
    const wanted = this.epoch;
    do await this.#join(patience);
    while (!this.catalog || this.catalog.epoch < wanted);
    return this.catalog;
  }

  /** Takes up any news first. If that fails, or has just failed, the last good list holds. */
  async latest(patience: Budget): Promise<Catalog> {
    const { catalog } = this;
    if (!catalog) return this.update(patience);
    const backsOff = this.#failed?.epoch === this.epoch && performance.now() < this.#failed.retryAt;
    if (this.#settledEpoch === this.epoch || backsOff) return catalog;
    try {
      return await this.update(patience);
    } catch (error) {
      if (this.#closed || patience.isSpent) throw error;
      return this.catalog ?? catalog;
    }
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#reminder);
    this.#cancel();
  }

  /** Tells once of announcements that no discovery has taken up. A running one may yet do so. */
  #report(): void {
    const handled = Math.max(this.#settledEpoch, this.#failed?.epoch ?? -1);
    if (this.#running || this.#announcedEpoch <= handled || this.#reportedEpoch > handled) return;
    this.#reportedEpoch = this.#announcedEpoch;
    void this.hooks.onStale().then((told) => told || (this.#reportedEpoch = -1));
  }

  #cancel(reason?: unknown): void {
    if (!this.#running) return;
    this.#running.controller.abort(reason);
    this.#running = undefined;
    this.lastFailure = 'aborted';
  }

  /** Callers share a discovery, so it is cancelled only when the last of them gives up. */
  async #join(patience: Budget): Promise<void> {
    let joined: Discovery | undefined;
    try {
      if (this.#closed) throw new WalkFailure('aborted', 'the registry was closed');
      await patience.race(() => {
        joined = this.#running ??= this.#start();
        joined.waiters++;
        return joined.done;
      });
    } catch (error) {
      if (!(error instanceof WalkFailure)) throw error;
      if (joined && --joined.waiters === 0 && joined === this.#running) {
        this.#cancel(error.cause);
        if (isTimeout(error)) this.#backOff(joined.startedAt);
      }
      throw new IncompleteCatalogError(this.kind, error, this.catalog !== undefined);
    }
  }

  #start(): Discovery {
    const controller = new AbortController();
    const budget = new Budget(this.limits, controller.signal);
    const startedAt = performance.now();
    const done = this.#transact(budget)
      .catch((error: unknown) => {
        if (controller.signal.aborted) throw error;
        this.lastFailure = error instanceof WalkFailure ? error.reason : 'not-approved';
        if (!(error instanceof DriftRefusedError)) this.#backOff(startedAt);
        throw error;
      })
      .finally(() => {
        if (this.#running?.budget === budget) this.#running = undefined;
        // While it is on, every promise in the process pays for it.
        if (!this.#running) this.#approving.disable();
        this.#report();
      });
    return { done, budget, controller, startedAt, waiters: 0 };
  }

  /** Sets when a call may walk again, and when `onStale` tells again of news that is still open. */
  #backOff(startedAt: number): void {
    const now = performance.now();
    const count = (this.#failed?.count ?? 0) + 1;
    const doubled = Math.max(this.limits.backoffMs, 1) * 2 ** Math.max(count - 2, 0);
    // No less than the failure took, so that a list that hangs cannot hold up every call.
    const ms = Math.max(Math.min(doubled, LONGEST_BACKOFF_MS), now - startedAt);
    this.#failed = { epoch: this.epoch, count, retryAt: count === 1 ? now : now + ms };
    clearTimeout(this.#reminder);
    this.#reminder = setTimeout(() => {
      if (!this.#running && this.#announcedEpoch > this.#settledEpoch) void this.hooks.onStale();
    }, ms).unref();
  }

  async #transact(budget: Budget): Promise<void> {
    const next = await this.hooks.discover(budget);
    const {
      catalog: previous,
      hooks: { approve },
    } = this;
    const diff = approve && previous && diffCatalogs(this.kind, previous, next);
    if (diff && !isEmptyDiff(diff)) {
      if (!(await budget.race(() => this.#approving.run(budget, approve, diff)))) {
        this.#refusedEpoch = next.epoch;
        this.#failed = undefined;
        throw new DriftRefusedError(diff);
      }
    }
    budget.throwIfCancelled();
    this.catalog = next;
    this.lastFailure = this.#failed = undefined;
    const news = [...next.excluded].filter(([name, why]) => previous?.excluded.get(name) !== why);
    if (news.length > 0) this.hooks.onExcluded(new Map(news));
  }
}
