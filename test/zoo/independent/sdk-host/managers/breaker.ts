import { setTimeout as sleep } from 'node:timers/promises';
import { backoff } from '../core/backoff.js';
import type { Item } from '../core/types.js';
import { LimitError } from '../core/walker.js';
import { LazyCache } from './lazy-cache.js';

/** Three failed walks in a row rest the server for 30 s, or until a change or a refresh. */
export class Breaker extends LazyCache {
  private rest?: { until: number; version: number };

  protected whileOpen(): Item[] {
    throw new Error('the server is resting after repeated failures');
  }

  override async list() {
    const { rest, session } = this;
    if (rest && Date.now() < rest.until && rest.version === session.versions.tools)
      return this.whileOpen();
    // After a rest, one trial decides.
    for (let attempt = rest ? 2 : 0; ; attempt++) {
      const version = session.versions.tools;
      try {
        const tools = await super.list();
        this.rest = undefined;
        return tools;
      } catch (error) {
        if (error instanceof LimitError) throw error;
        if (attempt === 2) {
          this.rest = { until: Date.now() + 30_000, version };
          throw error;
        }
        await sleep(backoff(1_500, attempt), undefined, { signal: session.ended });
      }
    }
  }
}
