import type { CauseOf } from '#model';
import type { ListLog } from '../list-log.js';
import type { Rule } from '../rule.js';
import type { Route } from '../standing.js';

const EXPIRIES: unknown[] = ['expire-cursors', 'expire-session', 'reconnect'];

const expiredBefore = (log: ListLog, at: number): boolean =>
  log.fetches.some((fetch) => fetch.at < at && EXPIRIES.includes(fetch.failure));

/** How the client could have known that this route is no single version, if it could. */
function faultOf(
  log: ListLog,
  { oldest, crosses, endedAt }: Route,
): CauseOf<'catalog-mixed'> | undefined {
  if (!crosses && expiredBefore(log, endedAt)) return 'joined-walks';
  const told = log.tellings.filter(({ version, at }) => version > oldest && at < endedAt);
  if (told.length === 0) return undefined;
  if (!crosses) return 'leftover';
  return told.some(({ ordered }) => ordered) ? 'ignored-notification' : 'unordered-notification';
}

export const catalogMixed: Rule = {
  answer({ op, list, refused, shares, at }, { notes }) {
    if (op !== 'list' || refused) return;
    for (const { log, standing } of shares) {
      if (log.versions.length === 1) continue;
      if (log.tellings.some((told) => log.wasWalking(told.at)) || expiredBefore(log, at)) {
        notes.exercised.add('catalog-mixed');
      }
      if (standing.is !== 'walked') continue;
      const faults = standing.routes.map((route) => faultOf(log, route));
      // The kindest reading counts.
      if (faults.includes(undefined)) continue;
      const cause = faults.includes('unordered-notification')
        ? 'unordered-notification'
        : faults[0];
      const message = `The list of ${list} joins pages from before and after a change, and is no version that the server ever had.`;
      notes.see('catalog-mixed', [cause !== 'leftover' && 'leftover', cause], {
        message,
        at,
        subject: { list },
      });
    }
  },
};
