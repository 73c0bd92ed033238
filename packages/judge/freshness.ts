import type { LaidOutPage, PageEvent } from '#model';
import { brokeOff, servedBadly } from './excuses.js';
import { pagesOf, type ListLog } from './list-log.js';
import type { CaseRecord } from './record.js';
import type { Share } from './standing.js';

/** A version that the client has to reach, and the event that obliges it. */
export interface Due {
  version: number;
  at: number;
  why: 'notification' | 'refresh' | 'ttl';
  /** The page whose `ttlMs` ran out. */
  expired?: PageEvent;
}

function differs(old: LaidOutPage | undefined, now: LaidOutPage | undefined): boolean {
  const content = (page: LaidOutPage | undefined): string =>
    `${page?.items.map((item) => item.key).join()} ${page?.next === undefined}`;
  return content(old) !== content(now);
}

/** Each page has its own clock: one that ran out, and has changed, makes the list stale. */
function duesByTtl(log: ListLog, held: number): Due[] {
  if (log.waits.length === 0) return [];
  return log.sent.flat().flatMap(({ page, lastClock }): Due[] => {
    const { version, index, ttlMs } = page;
    if (version !== held || ttlMs === 0) return [];
    const wait = log.waits.find(({ clock }) => clock - lastClock > ttlMs);
    if (!wait) return [];
    const now = log.version(wait.version);
    const wouldShow = index === 0 || !now.keepsSnapshot;
    const isStale = wouldShow && differs(log.version(held).pages[index], now.pages[index]);
    return isStale ? [{ version: wait.version, at: wait.at, why: 'ttl', expired: page }] : [];
  });
}

/** The obligations that a list of version `held` falls short of. */
export function duesFrom(log: ListLog, held: number): Due[] {
  if (held >= log.current.number || log.versions[held]?.isView) return [];
  const dues: Due[] = [
    ...log.tellings.map(({ version, at }): Due => ({ version, at, why: 'notification' })),
    ...log.refreshes.map(({ version, at }): Due => ({ version, at, why: 'refresh' })),
    ...duesByTtl(log, held),
  ];
  return dues.filter(({ version }) => version > held);
}

/** Wherever throwing passes, so does keeping the last complete list. */
export function refreshWasSpoiled(record: CaseRecord, log: ListLog, due: Due): boolean {
  if (record.isDisconnected(log.server) || record.owesAnswer) return true;
  // A client may reload all its lists, or all its servers, as one transaction.
  return record.logs.some((other) =>
    other.lastAttempts.some((walk) => {
      const hasNewPages =
        other === log && pagesOf(walk).some((page) => page.version >= due.version);
      const isRecent = hasNewPages || (walk.at(-1)?.endedAt ?? 0) > due.at;
      return brokeOff(walk, due.at) || (isRecent && servedBadly(record, other, walk));
    }),
  );
}

/** A client may fetch an expired page again by its cursor, and keep the fresh ones before it. */
function wasReplaced(share: Share, expired: PageEvent): boolean {
  const newer = share.log.sent
    .flat()
    .flatMap(({ page }) => (page.version > expired.version ? page : []));
  const applied = newer.filter((page) => !page.items.some((item) => share.lacks(item)));
  if (!applied.some((page) => page.index <= expired.index)) return false;
  const stillServed = new Set(applied.flatMap((page) => page.items.map((item) => item.key)));
  return expired.items.every(
    ({ identity, key }) =>
      stillServed.has(key) || !share.listed.get(identity)?.every((item) => item.key === key),
  );
}

/** What this share still has to catch up with, if anything. */
export function lagOf(record: CaseRecord, share: Share): Due | undefined {
  const { log, version, standing } = share;
  if (version === undefined) return undefined;
  // Old entries beside a whole new walk are `catalog-mixed`, if the client was told.
  const isMerged = standing.is === 'walked' && !standing.routes.some((route) => route.crosses);
  const dues = duesFrom(log, version);
  if (isMerged && dues.some((due) => due.why === 'notification')) return undefined;
  return dues.find(
    (due) =>
      !(due.expired && wasReplaced(share, due.expired)) && !refreshWasSpoiled(record, log, due),
  );
}
