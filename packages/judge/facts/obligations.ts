import type { CauseOf, LaidOutPage, ListKind, PageEvent } from '#model';
import type { About } from '../outcome.js';
import { seconds } from '../text.js';
import {
  changeMeanwhile,
  mildCause,
  reasonToDropServer,
  reasonToKeepOld,
  type Allowance,
} from './allowances.js';
import type { Answer } from './answer.js';
import type { Facts } from './facts.js';
import type { ListLog } from './list-log.js';
import type { ServerEntries } from './server-entries.js';

/** A version that the client owes, since when, and why. */
export interface Obligation {
  version: number;
  at: number;
  why: 'notification' | 'refresh' | 'ttl';
  /** The page whose `ttlMs` ran out. */
  expired?: PageEvent;
}

/** An obligation that an answer falls short of. While one has no allowance, the driver asks again. */
export interface Lag {
  log: ListLog;
  obligation: Obligation;
  /** Absent if the client refused. */
  entries?: ServerEntries;
  allowance: Allowance;
}

/** A lag that has outlasted the settle time. */
export interface Overdue extends Lag, About {
  /** If the reload broke off by the client's own doing, that and not the list's age is the fault. */
  because: 'stale' | 'cut-short' | 'refused';
  /** What makes it defensible to refuse the new version. */
  mild: CauseOf<'catalog-refused'> | undefined;
  message: string;
}

function differs(old: LaidOutPage | undefined, now: LaidOutPage | undefined): boolean {
  const content = (page: LaidOutPage | undefined): string =>
    `${page?.items.map((item) => item.key).join()} ${page?.next === undefined}`;
  return content(old) !== content(now);
}

/** Each page has its own clock: one that ran out, and has changed, makes the list stale. */
function obligationsByTtl(log: ListLog, held: number): Obligation[] {
  if (log.waits.length === 0) return [];
  return log.sent.flat().flatMap(({ page, lastClock }): Obligation[] => {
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
export function obligationsAfter(log: ListLog, held: number): Obligation[] {
  if (held >= log.current.number || log.versions[held]?.isView) return [];
  return [
    ...log.announcements.map(({ version, at }): Obligation => ({
      version,
      at,
      why: 'notification',
    })),
    ...log.refreshes.map(({ version, at }): Obligation => ({ version, at, why: 'refresh' })),
    ...obligationsByTtl(log, held),
  ].filter(({ version }) => version > held);
}

/** A client may fetch an expired page again by its cursor, and keep the fresh ones before it. */
function wasReplaced(entries: ServerEntries, expired: PageEvent): boolean {
  const applied = entries.log.sent
    .flat()
    .flatMap(({ page }) => (page.version > expired.version ? page : []))
    .filter((page) => !page.items.some((item) => entries.lacks(item)));
  if (!applied.some((page) => page.index <= expired.index)) return false;
  const stillServed = new Set(applied.flatMap((page) => page.items.map((item) => item.key)));
  return expired.items.every(
    ({ identity, key }) =>
      stillServed.has(key) || !entries.listed.get(identity)?.every((item) => item.key === key),
  );
}

function lagOf(facts: Facts, entries: ServerEntries): Lag | undefined {
  const { log, version, match } = entries;
  const obligations = version === undefined ? [] : obligationsAfter(log, version);
  // Old entries beside a whole new walk are `catalog-mixed`, if the client knew of the change.
  const isMerged = match.is === 'walked' && !entries.crossesVersions;
  if (isMerged && obligations.some(({ why }) => why !== 'ttl')) return undefined;
  const lags = obligations.map((obligation): Lag => {
    const allowance =
      obligation.expired && wasReplaced(entries, obligation.expired)
        ? 'the page that expired was fetched again'
        : reasonToKeepOld(facts, log, obligation);
    return { log, obligation, entries, allowance };
  });
  return lags.find(({ allowance }) => !allowance) ?? lags[0];
}

/** What an answer has yet to catch up with: at most one lag for each server. */
export function lagsOf(facts: Facts, answer: Answer): Lag[] {
  if (!answer.refused) return answer.perServer.flatMap((entries) => lagOf(facts, entries) ?? []);
  return facts.logsOf(answer.list).flatMap((log) => {
    const told = log.announcements.at(-1);
    if (!told || !changeMeanwhile(facts, log, answer)) return [];
    const obligation: Obligation = { version: told.version, at: told.at, why: 'notification' };
    const allowance = reasonToDropServer(facts, log) ?? reasonToKeepOld(facts, log, obligation);
    return { log, obligation, allowance };
  });
}

const OBLIGED_BY: Record<Obligation['why'], string> = {
  notification: 'The server announced a change',
  refresh: 'The list was refreshed after a change',
  ttl: 'The ttlMs of a changed page ran out',
};

/** What the latest answer to `list` still owes, now that the settle time is over. */
export function overdueIn(facts: Facts, list: ListKind, ms: number): Overdue[] {
  const answer = facts.lastListed(list);
  if (!answer) return [];
  return lagsOf(facts, answer).flatMap((lag): Overdue[] => {
    const { log, obligation, entries, allowance } = lag;
    if (allowance) return [];
    const { startedAt, end, items } = log.lastWalk;
    const reloaded = startedAt > obligation.at;
    const mild = reloaded ? mildCause(facts, log) : undefined;
    const isListed =
      items.length > 0 &&
      items.length === entries?.listed.size &&
      !items.some((item) => entries.lacks(item));
    const gaveUp = mild === 'optional-dialect' || (reloaded && end !== 'finished');
    const because = !gaveUp ? 'stale' : isListed && !mild ? 'cut-short' : 'refused';
    const message = `${OBLIGED_BY[obligation.why]}, and the client still ${entries ? 'shows the old' : 'refuses the'} list of ${list} after ${seconds(ms)} (--settle-ms).`;
    return [
      { ...lag, at: answer.at, subject: { list }, restsOnWait: true, because, mild, message },
    ];
  });
}
