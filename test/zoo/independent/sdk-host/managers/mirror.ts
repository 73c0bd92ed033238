import { backoff } from '../core/backoff.js';
import { LimitError } from '../core/walker.js';
import { LazyCache } from './lazy-cache.js';

/** Answers from memory, and follows the server in the background: debounced by 750 ms, for 3 s at most. */
export class Mirror extends LazyCache {
  private timer?: NodeJS.Timeout;
  private burstEndsAt?: number;

  start(): this {
    this.session.onToolsChanged = () => this.changed();
    this.session.ended.addEventListener('abort', () => clearTimeout(this.timer));
    this.sync(0);
    return this;
  }

  protected changed() {
    this.burstEndsAt ??= Date.now() + 3_000;
    this.schedule(Math.max(0, Math.min(750, this.burstEndsAt - Date.now())), 0);
  }

  private schedule(ms: number, attempt: number) {
    clearTimeout(this.timer);
    if (!this.session.ended.aborted) this.timer = setTimeout(() => this.sync(attempt), ms);
  }

  private sync(attempt: number) {
    this.burstEndsAt = undefined;
    if (!this.stale) return;
    this.reload().catch((error) => {
      const syncAhead = this.burstEndsAt !== undefined;
      if (!syncAhead && attempt < 4 && !(error instanceof LimitError))
        this.schedule(backoff(2_000, attempt), attempt + 1);
    });
  }

  override async list() {
    if (this.current && !this.failed) return this.peek();
    return super.list().catch((error) => {
      if (!this.current || error instanceof LimitError) throw error;
      return this.peek();
    });
  }
}
