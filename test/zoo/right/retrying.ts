import { setTimeout as sleep } from 'node:timers/promises';
import { ERROR_CODES } from '#model';
import { Client } from '../client/client.js';
import { TimedOut, within } from '../client/deadline.js';
import { BoundReached, hasCode, type Page, type Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';

const RETRIES = 3;

/**
 * Asks for a failed page again with the same cursor, after a pause. After a time-out it starts
 * from the top, since the server may have moved on.
 */
export class Retrying extends Client {
  protected override maxFailures = 5;

  protected override async fetchPage(walk: Walk, cursor: unknown): Promise<Page> {
    for (let retry = 0; ; retry++) {
      try {
        return await super.fetchPage(walk, cursor);
      } catch (error) {
        if (retry === RETRIES || walk.session.lost || !isPassing(error)) throw error;
        await sleep(5 * 2 ** retry);
      }
    }
  }

  protected override requestPage(walk: Walk, cursor: unknown): Promise<Message> {
    return within(400 * 2 ** walk.spent.failures, super.requestPage(walk, cursor));
  }

  protected override shouldRestart(error: unknown, walk: Walk): boolean {
    if (error instanceof TimedOut) return ++walk.spent.failures < this.maxFailures;
    return super.shouldRestart(error, walk);
  }
}

function isPassing(error: unknown): boolean {
  if (error instanceof TimedOut || error instanceof BoundReached) return false;
  return !hasCode(error, ERROR_CODES.invalidParams) && !hasCode(error, ERROR_CODES.methodNotFound);
}
