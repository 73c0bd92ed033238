import { setTimeout as sleep } from 'node:timers/promises';
import { backoff } from '../core/backoff.js';
import { Session } from '../core/session.js';
import type { Json, Manager, Server } from '../core/types.js';
import { Walker } from '../core/walker.js';
import { LazyCache } from './lazy-cache.js';

/** Connects on demand, and again after a loss. Each connection starts with an empty cache. */
export class Supervisor implements Manager {
  private readonly stop = new AbortController();
  private cache?: LazyCache;
  private session?: Session;
  private dialling?: Promise<LazyCache>;

  constructor(private readonly server: Server) {}

  protected newSession(_isReconnect: boolean) {
    return new Session(20_000).watch();
  }

  private async dial(attempt: number) {
    if (this.session) await sleep(backoff(1_000, attempt), undefined, { signal: this.stop.signal });
    this.stop.signal.throwIfAborted();
    const session = (this.session = this.newSession(this.session !== undefined));
    await session.connect(this.server);
    const limits = { pages: 250, items: 10_000, restarts: 3, duplicates: 'refuse' } as const;
    return (this.cache = new LazyCache(new Walker(session, limits)));
  }

  private async live(attempt: number) {
    if (this.cache && !this.cache.session.ended.aborted) return this.cache;
    return (this.dialling ??= this.dial(attempt).finally(() => (this.dialling = undefined)));
  }

  private async read<T>(action: (cache: LazyCache) => Promise<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await action(await this.live(attempt));
      } catch (error) {
        if (attempt === 3 || this.stop.signal.aborted || !this.session?.ended.aborted) throw error;
      }
    }
  }

  list() {
    return this.read((cache) => cache.list());
  }

  refresh() {
    return this.read((cache) => cache.refresh());
  }

  /** A call may have effects, so it is never sent twice. */
  async call(name: string, args: Json) {
    return (await this.live(0)).call(name, args);
  }

  async close() {
    this.stop.abort();
    await this.session?.close();
  }
}
