import { versionsIn } from '../excuses.js';
import type { Rule } from '../rule.js';
import { some } from '../verdict.js';

export const catalogDuplicated: Rule = {
  answer(view, { notes }) {
    if (view.op !== 'list' || view.refused) return;
    notes.exercised.add('catalog-duplicated');
    for (const share of view.shares) {
      const { log, standing } = share;
      if (share.repeated.length === 0) continue;
      // A walk across two versions may list what it was served; `catalog-mixed` judges that.
      const crossed = standing.is === 'walked' && standing.routes.some((route) => route.crosses);
      const twice = [...new Set(share.repeated)].filter(
        (identity) => !crossed || !share.wasRepeatedByChange(identity),
      );
      if (twice.length === 0) continue;
      const versions = versionsIn(log, log.fetches);
      const wasServedTwice = (identity: string): boolean =>
        versions.some((version) => (version.byIdentity.get(identity)?.length ?? 0) > 1);
      notes.see(
        'catalog-duplicated',
        [
          twice.every(wasServedTwice) && 'served-twice',
          versions.some((version) => version.cycles) && 'cycle',
          log.walksAfter(-1).length > 1 && 'repeated-walk',
          'other',
        ],
        {
          message: `The list of ${log.list} has ${some(twice)} more than once.`,
          at: view.at,
          subject: { list: log.list },
        },
      );
    }
  },
};
