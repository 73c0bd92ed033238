import type { Item } from '#model';
import { isBroken, mildCause, versionsIn } from '../excuses.js';
import { hasMalformedCursor, isFinished, pagesOf, type Fetch } from '../list-log.js';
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
    share.listed.size === 0 &&
      others.some((other) => isBroken(record, other)) &&
      'broken-neighbour',
    versions.some((version) => version.isLarge) && 'size-limit',
    pagesOf(walk).some(hasMalformedCursor) && 'malformed-page',
    walk.some((fetch) => fetch.failure) && 'failed-page',
    (items.some(hasOddName) ||
      new Set(items.map((item) => item.definition.name)).size < items.length) &&
      'odd-name',
    'other',
  ];
}

/** The walk that the list came from: the one before the last if it gave just these items. */
function walkBehind({ log, listed }: Share): Fetch[] {
  const gaveThem = (walk: Fetch[]): boolean => {
    const items = pagesOf(walk).flatMap((page) => page.items);
    return items.length === listed.size && items.every((item) => listed.has(item.identity));
  };
  const last = log.lastWalk;
  const before = log.walkBefore(last[0]?.at ?? 0);
  return listed.size > 0 && !gaveThem(last) && !isFinished(before) && gaveThem(before)
    ? before
    : last;
}

function reportPartial(share: Share, view: View, context: Context): void {
  const { log } = share;
  const { record, notes } = context;
  const walk = walkBehind(share);
  const version = versionsIn(log, walk).at(-1) ?? log.current;
  const missing = version.items.filter((item) => share.lacks(item));
  const lacking =
    missing.length > 0 ? `lacks ${some(missing.map((item) => item.identity))}` : 'has no end';
  const neighbourBroke =
    share.listed.size === 0 &&
    record.logsOf(log.list).some((other) => other !== log && isBroken(record, other));
  const stopped = !isFinished(walk) && !neighbourBroke;
  const causes = stopped ? whyItStopped(log, walk) : whyItDropped(share, missing, context);
  const silence = view.refused
    ? 'though its server did nothing wrong'
    : 'and the client reported no error';
  const opening = `The list of ${log.list} ${lacking}, ${silence}.`;
  const message = stopped ? `${opening} ${describeStop(walk)}` : opening;
  notes.see('catalog-incomplete', causes, { message, at: view.at, subject: { list: log.list } });
}

/** A cached wrong answer is one fault, whatever happens on the wire after it. */
function wasSeenBefore(share: Share, { earlier }: Context): boolean {
  const { log } = share;
  const before = earlier.findLast(
    (view) => view.op === 'list' && view.list === log.list && !view.refused,
  );
  const old = before?.shares.find((candidate) => candidate.log === log);
  return old?.standing.is === 'partial' && old.listsSameAs(share);
}

/** Judges one server's part of a host's answer, where that part is not a whole list. */
function judgeInHost(share: Share, view: View, context: Context): void {
  const { record, notes } = context;
  const { log } = share;
  const broken = isBroken(record, log);
  const mayRefuse = broken || mildCause(record, log, log.lastWalk) !== undefined;
  if (view.refused) {
    // The refusal is judged by its own rule. Here a sound server must outlive a broken one.
    const isSound = !mayRefuse && log.notifications.length === 0 && share.listed.size === 0;
    if (isSound && record.logs.some((other) => isBroken(record, other)))
      reportPartial(share, view, context);
  } else if (broken && share.listed.size === 0) {
    const message = `The list of ${log.list} has nothing of server ${log.server + 1}, and the client reported no error.`;
    const cause = record.isGateway ? 'upstream-left-out' : 'server-left-out';
    notes.see('catalog-incomplete', [cause], { message, at: view.at, subject: { list: log.list } });
  } else {
    reportPartial(share, view, context);
  }
}

export const catalogIncomplete: Rule = {
  answer(view, context) {
    const isHost = view.shares.length > 1;
    if (view.op !== 'list' || (view.refused && !isHost)) return;
    for (const share of view.shares) {
      const { log, standing } = share;
      context.notes.exercised.add('catalog-incomplete');
      if (standing.is === 'partial' && !wasSeenBefore(share, context)) {
        (isHost ? judgeInHost : reportPartial)(share, view, context);
      }
      const cycles =
        standing.is === 'whole' && standing.versions.every((version) => version.cycles);
      if (!cycles || view.refused || share.repeated.length > 0) continue;
      const message = `The pages of ${log.list} never end, and the client reported no error.`;
      context.notes.see('catalog-incomplete', ['cycle-unreported'], {
        message,
        at: view.at,
        subject: { list: log.list },
      });
    }
  },
};
