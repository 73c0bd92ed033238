import { brokeOff, servedBadly } from '../excuses.js';
import type { Context, Rule } from '../rule.js';
import type { Share } from '../standing.js';
import { some } from '../verdict.js';
import type { View } from '../view.js';

function causeOf(
  share: Share,
  view: View,
  { record, earlier }: Context,
): 'cleared' | 'mid-walk' | 'failed-refresh' | undefined {
  const { log, listed } = share;
  const before = earlier.flatMap(({ op, refused, shares }) =>
    refused ? [] : shares.filter((other) => other.log === log).map((other) => ({ op, other })),
  );
  // What stood already is one fault, and a list that is wrong in itself is another rule's.
  const isOldNews = before.some(
    ({ op, other }) =>
      other.standing.is === 'partial' &&
      (op === 'list' || (listed.size > 0 && other.listsSameAs(share))),
  );
  const previous = before.at(-1)?.other;
  if (isOldNews || previous?.listsSameAs(share)) return undefined;

  const hadList = before.some(
    ({ other }) => other.standing.is !== 'partial' && other.listed.size > 0,
  );
  const isWalking = view.duringWalk || log.pending.size > 0;
  const failed = !isWalking && (brokeOff(log.lastWalk) || servedBadly(record, log, log.lastWalk));
  if (listed.size === 0) {
    // Nothing is a fair thing to show before the first walk, and for a server that has hung up.
    if (!hadList || record.isDisconnected(log.server)) return undefined;
    return failed ? 'failed-refresh' : 'cleared';
  }
  if (isWalking) return log.fetches.at(-1)?.cursor === undefined ? undefined : 'mid-walk';
  return failed && hadList ? 'failed-refresh' : undefined;
}

export const partialExposed: Rule = {
  answer(view, context) {
    if (view.op !== 'peek' || view.refused) return;
    context.notes.exercised.add('partial-exposed');
    for (const share of view.shares) {
      const cause = share.standing.is === 'partial' && causeOf(share, view, context);
      if (!cause) continue;
      const { log, listed } = share;
      const shown =
        listed.size === 0 ? 'nothing, after a complete list' : `only ${some([...listed.keys()])}`;
      const message = `The visible list of ${log.list} holds ${shown}.`;
      context.notes.see('partial-exposed', [cause], {
        message,
        at: view.at,
        subject: { list: log.list },
      });
    }
  },
};
