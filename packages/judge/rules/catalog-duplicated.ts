import { isListed, type Answer } from '../facts/answer.js';
import type { ServerEntries } from '../facts/server-entries.js';
import { allowed, passed, violated, type Outcome } from '../outcome.js';
import { some } from '../text.js';
import type { Rule } from './rule.js';

function judgeEntries(answer: Answer, entries: ServerEntries): Outcome<'catalog-duplicated'> {
  const { log, repeated, crossesVersions } = entries;
  if (repeated.length === 0) return passed(answer);
  // A walk across two versions may list what it was served; `catalog-mixed` judges that.
  const twice = [...new Set(repeated)].filter(
    (identity) => !crossesVersions || !entries.wasRepeatedByChange(identity),
  );
  if (twice.length === 0) return allowed(answer, 'a change made the server send an item twice');
  const versions = [...new Set(log.sent.flat().map(({ page }) => log.version(page.version)))];
  const wasServedTwice = (identity: string): boolean =>
    versions.some((version) => (version.byIdentity.get(identity)?.length ?? 0) > 1);
  return violated(
    answer,
    [
      twice.every(wasServedTwice) && 'served-twice',
      versions.some((version) => version.cycles) && 'cycle',
      log.walks.length > 1 && 'repeated-walk',
      'other',
    ],
    `The list of ${log.list} has ${some(twice)} more than once.`,
  );
}

export const catalogDuplicated: Rule<'catalog-duplicated'> = {
  answer: (answer) =>
    isListed(answer) ? answer.perServer.map((entries) => judgeEntries(answer, entries)) : [],
};
