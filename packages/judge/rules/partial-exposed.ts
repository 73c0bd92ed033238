import { failedByServer } from '../excuses.js';
import type { Rule } from '../rule.js';
import type { Share } from '../standing.js';
import { some } from '../verdict.js';
import type { View } from '../view.js';

const shareIn = (view: View, { log }: Share): Share | undefined =>
  view.shares.find((share) => share.log === log);

export const partialExposed: Rule = {
  answer(view, { record, notes, earlier }) {
    if (view.op !== 'peek' || view.refused) return;
    notes.exercised.add('partial-exposed');
    for (const share of view.shares) {
      const { log, listed } = share;
      if (share.standing.is !== 'partial') continue;
      const before = earlier.flatMap((other) =>
        other.refused ? [] : (shareIn(other, share) ?? []),
      );
      // Nothing is a fair thing to show before the first walk, and for a server that has hung up.
      const hadList = before.some(
        (other) => other.standing.is !== 'partial' && other.listed.size > 0,
      );
      if (listed.size === 0 && (!hadList || record.isDisconnected(log.server))) continue;
      // A list that is wrong in itself is another rule's finding.
      const listedWrongly = earlier.some(
        (other) =>
          other.op === 'list' && !other.refused && shareIn(other, share)?.standing.is === 'partial',
      );
      if (listedWrongly) continue;

      const last = log.fetches.findLast((fetch) => fetch.endedAt !== undefined);
      const failed = last !== undefined && failedByServer(last) && log.pending.size === 0;
      const shown =
        listed.size === 0 ? 'nothing, after a complete list' : `only ${some([...listed.keys()])}`;
      notes.see(
        'partial-exposed',
        [listed.size === 0 ? 'cleared' : 'mid-walk', failed && 'failed-refresh'],
        {
          message: `The visible list of ${log.list} holds ${shown}.`,
          at: view.at,
          subject: { list: log.list },
        },
      );
    }
  },
};
