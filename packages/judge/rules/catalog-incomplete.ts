import type { Item } from '#model';
import { isBroken, mildCause, versionsIn } from '../excuses.js';
import { isFinished, pagesOf } from '../list-log.js';
import type { Context, Rule } from '../rule.js';
import type { Share } from '../standing.js';
import { describeStop, whyItStopped } from '../stops.js';
import { hasOddName, isFlawed } from '../traits.js';
import { some, type Causes } from '../verdict.js';
import type { View } from '../view.js';

/** Why items that were served may have been left out. */
function whyItDropped(
  share: Share,
  missing: Item[],
  { record }: Context,
): Causes<'catalog-incomplete'> {
  const { log } = share;
  const walk = log.lastWalk;
  const versions = versionsIn(log, walk);
  const items = versions.flatMap((version) => version.items);
  const others = record.logsOf(log.list).filter((other) => other !== log);
  const last = pagesOf(walk).at(-1)?.items ?? [];
  const isKept = new Set(last.map((item) => item.identity));
  return [
    missing.every((item) => !isKept.has(item.identity)) && walk.length > 1 && 'earlier-page',
    items.some((item) => isFlawed(item, log.list, record)) && 'bad-schema',
    missing.some(({ identity }) => others.some((other) => other.servedByIdentity.has(identity))) &&
      'same-name',
    others.some((other) => isBroken(record, other)) && 'broken-neighbour',
    versions.some((version) => version.isLarge) && 'size-limit',
    versions.some((version) => version.hasMalformedCursor) && 'malformed-page',
    walk.some((fetch) => fetch.failure) && 'failed-page',
    (items.some(hasOddName) ||
      new Set(items.map((item) => item.definition.name)).size < items.length) &&
      'odd-name',
    'other',
  ];
}

function reportPartial(share: Share, view: View, context: Context): void {
  const { log } = share;
  const { record, notes } = context;
  const walk = log.lastWalk;
  const version = versionsIn(log, walk).at(-1) ?? log.current;
  const missing = version.items.filter((item) => share.lacks(item));
  const lacking =
    missing.length > 0 ? `lacks ${some(missing.map((item) => item.identity))}` : 'has no end';
  const neighbourBroke =
    share.listed.size === 0 &&
    record.logsOf(log.list).some((other) => other !== log && isBroken(record, other));
  const stopped = !isFinished(walk) && !neighbourBroke;
  const causes = stopped ? whyItStopped(log, walk) : whyItDropped(share, missing, context);
  const opening = `The list of ${log.list} ${lacking}, and the client reported no error.`;
  const message = stopped ? `${opening} ${describeStop(walk)}` : opening;
  notes.see('catalog-incomplete', causes, { message, at: view.at, subject: { list: log.list } });
}

/** A cached wrong answer is one fault, whatever happens on the wire after it. */
function wasSeenBefore({ log, listed }: Share, { earlier }: Context): boolean {
  const before = earlier.findLast(
    (view) => view.op === 'list' && view.list === log.list && !view.refused,
  );
  const share = before?.shares.find((candidate) => candidate.log === log);
  if (share?.standing.is !== 'partial' || share.listed.size !== listed.size) return false;
  return [...listed.keys()].every((identity) => share.listed.has(identity));
}

export const catalogIncomplete: Rule = {
  answer(view, context) {
    const isHost = view.shares.length > 1;
    if (view.op !== 'list' || (view.refused && !isHost)) return;
    const { record, notes } = context;
    for (const share of view.shares) {
      const { log, standing } = share;
      notes.exercised.add('catalog-incomplete');
      if (standing.is === 'partial') {
        // Leaving a failed server out whole is the only way that a gateway has to refuse it.
        const isLeftOut = isHost && (view.refused || share.listed.size === 0);
        const mayBeLeftOut = (): boolean =>
          isBroken(record, log) ||
          (view.refused &&
            (log.notifications.length > 0 ||
              !record.logs.some((other) => isBroken(record, other)))) ||
          mildCause(record, log, log.lastWalk) !== undefined;
        if (isLeftOut && mayBeLeftOut()) continue;
        if (!wasSeenBefore(share, context)) reportPartial(share, view, context);
      } else if (
        standing.is === 'whole' &&
        !view.refused &&
        standing.versions.every((version) => version.cycles)
      ) {
        if (share.repeated.length > 0 || (isHost && share.listed.size === 0)) continue;
        const message = `The pages of ${log.list} never end, and the client reported no error.`;
        notes.see('catalog-incomplete', ['cycle-unreported'], {
          message,
          at: view.at,
          subject: { list: log.list },
        });
      }
    }
  },
};
