import { LISTS, digest, messageOf, type JsonObject, type ListKind } from '#model';
import type { Budget } from './budget.js';
import { awaitLateNotifications, type Requester } from './client.js';
import { WalkFailure, type IncompleteReason } from './errors.js';
import { LostReply, fetchPage, withNames, type Page, type ServerIdentity } from './page.js';

/** What one walk from the first page to the last has gathered. */
export interface Walk {
  /** By name, URI or template, in the order served. */
  items: Map<string, JsonObject>;
  pages: number;
  /** The digest of each cursor that was sent. */
  cursors: string[];
  bytes: number;
  server: ServerIdentity | undefined;
  /** When the first of its pages goes stale, on the clock of `performance.now()`. */
  expiresAt: number;
  /** The value of `epoch()` when it began. */
  epoch: number;
}

export interface WalkSource {
  client: Requester;
  kind: ListKind;
  /** Grows whenever the pages fetched so far may be out of date. */
  epoch(): number;
  /** Takes each page in place of `Walk.items`, so its items need no names of their own. */
  take?(items: JsonObject[], index: number): void;
}

/** The failures after which a walk from the top may well succeed. */
const OUTDATED: IncompleteReason[] = ['kept-changing', 'cursor-expired', 'identity-changed'];

export function emptyWalk(epoch: number): Walk {
  return {
    items: new Map(),
    pages: 0,
    cursors: [],
    bytes: 0,
    server: undefined,
    expiresAt: Infinity,
    epoch,
  };
}

function sizeOf(page: Page, place: string): number {
  try {
    return Buffer.byteLength(JSON.stringify(page));
  } catch (cause) {
    throw new WalkFailure('malformed-page', `${place} is no JSON: ${messageOf(cause)}`, { cause });
  }
}

function addPage(walk: Walk, page: Page, source: WalkSource, budget: Budget, place: string): void {
  const { identity: field } = LISTS[source.kind];
  const { maxBytes, maxItems } = budget.limits;
  walk.pages++;
  walk.server ??= page.server;
  if (page.server && digest(page.server) !== digest(walk.server)) {
    throw new WalkFailure('identity-changed', `${place} came from another server`);
  }
  walk.bytes += sizeOf(page, place);
  if (walk.bytes > maxBytes) {
    throw new WalkFailure('too-many-bytes', `more than ${maxBytes} bytes (maxBytes)`);
  }
  if (source.take) return source.take(page.items, walk.pages - 1);
  if (walk.items.size + page.items.length > maxItems) {
    throw new WalkFailure('too-many-items', `more than ${maxItems} items (maxItems)`);
  }
  for (const item of withNames(page, source.kind, place).items) {
    const identity = item[field] as string;
    if (walk.items.has(identity)) {
      const quoted = JSON.stringify(identity.slice(0, 200));
      throw new WalkFailure('duplicate', `${quoted} is listed a second time on ${place}`);
    }
    walk.items.set(identity, item);
  }
}

async function walkOnce(source: WalkSource, budget: Budget, lastTry: boolean): Promise<Walk> {
  const walk = emptyWalk(source.epoch());
  let cursor: string | undefined;
  for (;;) {
    const place = `page ${walk.pages + 1}`;
    const askedAt = performance.now();
    const page = await fetchPage(source.client, source.kind, cursor, budget, place);
    if (page.nextCursor === undefined) {
      await awaitLateNotifications(
        source.client,
        Math.min(budget.limits.graceMs, budget.timeLeft()),
      );
    }
    if (source.epoch() !== walk.epoch) {
      // A single page is one version whatever was announced. Taking it in the end, as already
      // stale, keeps a server usable that sends `list_changed` with every answer.
      if (!lastTry || walk.pages > 0 || page.nextCursor !== undefined) {
        throw new WalkFailure('kept-changing', 'it changed during every walk (restarts)');
      }
      walk.epoch = source.epoch();
      walk.expiresAt = 0;
    }
    addPage(walk, page, source, budget, place);
    const ttlMs = page.ttlMs ?? budget.limits.defaultTtlMs;
    walk.expiresAt = Math.min(walk.expiresAt, askedAt + ttlMs);
    // Only the absence of a cursor ends a list: not "", a repeated cursor or an empty page.
    cursor = page.nextCursor;
    if (cursor === undefined) return walk;
    walk.cursors.push(digest(cursor));
  }
}

/** Walks a list to its end, from the top again whenever the pages so far cannot be trusted. */
export async function walkList(source: WalkSource, budget: Budget): Promise<Walk> {
  let sawDuplicate = false;
  for (let restarts = 0; ; restarts++) {
    const lastTry = restarts >= budget.limits.restarts;
    try {
      return await walkOnce(source, budget, lastTry);
    } catch (failure) {
      if (lastTry || !(failure instanceof WalkFailure)) throw failure;
      const { reason } = failure;
      // An item that moved during the walk shows twice only once; a true duplicate does so again.
      const mayHaveMoved = reason === 'duplicate' && !sawDuplicate;
      sawDuplicate ||= reason === 'duplicate';
      const outdated = OUTDATED.includes(reason);
      if (!outdated && !mayHaveMoved && !(failure instanceof LostReply)) throw failure;
      await budget.backOff(restarts);
    }
  }
}
