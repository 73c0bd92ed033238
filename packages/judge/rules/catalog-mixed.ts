import { failureTraits, type CauseOf } from '#model';
import { isListed } from '../facts/answer.js';
import type { ListLog } from '../facts/list-log.js';
import type { PageChain } from '../facts/server-entries.js';
import { allowed, passed, violated } from '../outcome.js';
import type { Rule } from './rule.js';

const expiredBefore = ({ requests }: ListLog, before: number): boolean =>
  requests.some(
    ({ at, failure }) =>
      at < before && failure && failureTraits(failure).effects.includes('expires-cursors'),
  );

/** How the client could have known that these pages are no single version, if it could. */
function faultOf(
  log: ListLog,
  { oldest, crosses, endedAt }: PageChain,
): CauseOf<'catalog-mixed'> | undefined {
  if (!crosses && expiredBefore(log, endedAt)) return 'joined-walks';
  const told = log.announcements.filter(({ version, at }) => version > oldest && at < endedAt);
  if (!crosses && (told.length > 0 || log.refreshes.some(({ version }) => version > oldest)))
    return 'leftover';
  if (told.length === 0) return undefined;
  return told.some(({ ordered }) => ordered) ? 'ignored-notification' : 'unordered-notification';
}

export const catalogMixed: Rule<'catalog-mixed'> = {
  *answer(answer) {
    for (const { log, match } of isListed(answer) ? answer.perServer : []) {
      if (log.versions.length === 1) continue;
      const faults = match.is === 'walked' ? match.chains.map((chain) => faultOf(log, chain)) : [];
      // The kindest reading counts.
      if (faults.includes(undefined)) {
        yield allowed(answer, 'it mixes two versions, but nothing told the client in time');
      } else if (faults.length > 0) {
        const cause = faults.find((fault) => fault === 'unordered-notification') ?? faults[0];
        const message = `The list of ${log.list} joins pages from before and after a change, and is no version that the server ever had.`;
        yield violated(answer, [cause !== 'leftover' && 'leftover', cause], message);
      } else if (
        log.announcements.some(({ at }) => log.wasWalking(at)) ||
        expiredBefore(log, answer.at)
      ) {
        yield passed(answer);
      }
    }
  },
};
