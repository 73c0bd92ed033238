import { LazyCache } from './lazy-cache.js';

/** A tick every 4 s picks up announced changes; every 75th polls for the unannounced ones. */
export class Poller extends LazyCache {
  private ticks = 0;
  private triedVersion = 0;

  start(): this {
    if (this.session.ended.aborted) return this;
    const interval = setInterval(() => this.tick(), 4_000);
    this.session.ended.addEventListener('abort', () => clearInterval(interval));
    return this;
  }

  private tick() {
    const announced = this.triedVersion !== this.session.versions.tools && this.stale;
    this.triedVersion = this.session.versions.tools;
    if (++this.ticks % 75 === 0 || announced) this.poll();
  }

  protected poll() {
    // The next `list` tries again, and reports the error if it lasts.
    this.reload().catch(() => {});
  }

  override async list() {
    return this.current && !this.failed ? this.peek() : super.list();
  }
}
