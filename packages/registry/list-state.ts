import type { ListKind } from '#model';
import { cancelled } from './budget.js';
import type { Catalog } from './catalog.js';
import { diffCatalogs, isEmptyDiff, type CatalogDiff } from './diff.js';
import {
  DriftRefusedError,
  IncompleteCatalogError,
  WalkFailure,
  type IncompleteReason,
} from './errors.js';

export interface ListHooks {
  discover(signal: AbortSignal): Promise<Catalog>;
  approve(diff: CatalogDiff): boolean | Promise<boolean>;
  onStale(): void;
}

interface Discovery {
  done: Promise<void>;
  controller: AbortController;
  waiters: number;
}

/** The published version of one list, and the one discovery at a time that may replace it. */
export class ListState {
  catalog: Catalog | undefined;
  /** Why the latest discovery published nothing. */
  lastFailure: IncompleteReason | 'not-approved' | undefined;
  /** Grows with each reason to doubt the pages fetched so far. */
  epoch = 0;
  #failedEpoch = -1;
  #announcedEpoch = -1;
  /** The epoch of the announcement that `onStale` last told of. */
  #reportedEpoch = -1;
  #running: Discovery | undefined;

  constructor(
    readonly kind: ListKind,
    readonly hooks: ListHooks,
  ) {}

  get isFresh(): boolean {
    return this.catalog?.epoch === this.epoch && performance.now() < this.catalog.expiresAt;
  }

  /** Whether there is news that no discovery has taken up, or failed on, yet. */
  get hasNews(): boolean {
    return this.#handledEpoch < this.epoch;
  }

  get #handledEpoch(): number {
    return Math.max(this.catalog?.epoch ?? -1, this.#failedEpoch);
  }

  announce(): void {
    this.#announcedEpoch = ++this.epoch;
    this.#report();
  }

  /** Tells once of announcements that no discovery has taken up. A running one may yet do so. */
  #report(): void {
    const handled = this.#handledEpoch;
    if (this.#running || this.#announcedEpoch <= handled || this.#reportedEpoch > handled) return;
    this.#reportedEpoch = this.#announcedEpoch;
    this.hooks.onStale();
  }

  /** Resolves with a catalog whose walk began after everything that is known now. */
  async update(signal: AbortSignal | undefined): Promise<Catalog> {
    const wanted = this.epoch;
    do await this.#join(signal);
    while (!this.catalog || this.catalog.epoch < wanted);
    return this.catalog;
  }

  cancel(reason?: unknown): void {
    if (!this.#running) return;
    this.#running.controller.abort(reason);
    this.#running = undefined;
    this.lastFailure = 'aborted';
  }

  /** Callers share a discovery, so it is cancelled only when the last of them gives up. */
  async #join(signal: AbortSignal | undefined): Promise<void> {
    if (signal?.aborted) throw this.#incomplete(cancelled(signal));
    const discovery = (this.#running ??= this.#start());
    discovery.waiters++;
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        reject(this.#incomplete(cancelled(signal as AbortSignal)));
        if (--discovery.waiters === 0 && this.#running === discovery) this.cancel(signal?.reason);
      };
      signal?.addEventListener('abort', leave);
      void discovery.done
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', leave));
    });
  }

  #start(): Discovery {
    const controller = new AbortController();
    const done = this.#transact(controller.signal)
      .catch((error: unknown) => {
        if (!controller.signal.aborted) {
          this.#failedEpoch = this.epoch;
          this.lastFailure = error instanceof WalkFailure ? error.reason : 'not-approved';
        }
        throw error instanceof WalkFailure ? this.#incomplete(error) : error;
      })
      .finally(() => {
        if (this.#running?.controller === controller) this.#running = undefined;
        this.#report();
      });
    return { done, controller, waiters: 0 };
  }

  async #transact(signal: AbortSignal): Promise<void> {
    const next = await this.hooks.discover(signal);
    const diff = this.catalog && diffCatalogs(this.kind, this.catalog, next);
    if (diff && !isEmptyDiff(diff) && !(await this.hooks.approve(diff))) {
      throw new DriftRefusedError(diff);
    }
    if (signal.aborted) throw cancelled(signal);
    this.catalog = next;
    this.lastFailure = undefined;
  }

  #incomplete(failure: WalkFailure): IncompleteCatalogError {
    return new IncompleteCatalogError(this.kind, failure, this.catalog !== undefined);
  }
}
