import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { backoff } from './backoff.js';
import { hasCode, type Page } from './session.js';
import type { Kind } from './types.js';
import { LimitError, Walker } from './walker.js';

const BURST = 5;
const MS_PER_TOKEN = 500;
const WALK_MS = 45_000;

/** For metered servers: two pages a second, three retries of a page, 45 s for a walk. One walk at a time. */
export class PacedWalker extends Walker {
  private tokens = BURST;
  private countedAt = performance.now();
  private deadline = 0;

  override walk(kind: Kind, signal?: AbortSignal) {
    this.deadline = performance.now() + WALK_MS;
    return super.walk(kind, signal);
  }

  protected override async fetch(kind: Kind, cursor?: string, signal?: AbortSignal): Promise<Page> {
    if (performance.now() > this.deadline) return this.outOfTime();
    for (let attempt = 0; ; attempt++) {
      await this.takeToken();
      try {
        return await super.fetch(kind, cursor, signal);
      } catch (error) {
        if (attempt === 3 || !hasCode(error, ErrorCode.InternalError)) throw error;
        await sleep(backoff(1_000, attempt), undefined, { signal: this.session.ended });
      }
    }
  }

  protected outOfTime(): Page {
    throw new LimitError(`the list is too long to read in ${WALK_MS / 1000} s`);
  }

  private async takeToken() {
    const now = performance.now();
    this.tokens = Math.min(BURST, this.tokens + (now - this.countedAt) / MS_PER_TOKEN) - 1;
    this.countedAt = now;
    if (this.tokens < 0)
      await sleep(Math.ceil(-this.tokens * MS_PER_TOKEN), undefined, {
        signal: this.session.ended,
      });
  }
}
