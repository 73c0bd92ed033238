import { failedByServer, isBroken, mildCause } from '../excuses.js';
import { duesFrom, lagOf, refreshWasSpoiled, type Due } from '../freshness.js';
import { isFinished, isLast, pagesOf, type ListLog } from '../list-log.js';
import type { CaseRecord } from '../record.js';
import type { Context, Rule } from '../rule.js';
import type { Share } from '../standing.js';
import { describeStop, whyItRefused, whyItStopped } from '../stops.js';
import type { Causes } from '../verdict.js';
import type { View } from '../view.js';
import { wasToldMeanwhile } from './catalog-refused.js';

interface Lag {
  log: ListLog;
  due: Due;
  /** Absent if the client refused. */
  share?: Share;
}

/** What an answer has yet to catch up with. While there is any, the driver asks again. */
export function lagsOf(record: CaseRecord, view: View): Lag[] {
  if (view.refused) {
    return record.logsOf(view.list).flatMap((log) => {
      const told = log.tellings.at(-1);
      if (!told || !wasToldMeanwhile(record, log, view)) return [];
      const due: Due = { version: told.version, at: told.at, why: 'notification' };
      const stillBroken = isBroken(record, log) || refreshWasSpoiled(record, log, due);
      return stillBroken ? [] : { log, due };
    });
  }
  return view.shares.flatMap((share) => {
    const due = lagOf(record, share);
    return due ? { log: share.log, due, share } : [];
  });
}

function wasOvertaken(log: ListLog, due: Due): boolean {
  const newEnd = log.fetches.find(
    ({ page }) => page && isLast(page) && page.version >= due.version,
  );
  return log.fetches.some(
    ({ page, endedAt = 0 }) =>
      page && page.version < due.version && endedAt > (newEnd?.endedAt ?? Infinity),
  );
}

function whyItLags({ log, due, share }: Lag): Causes<'catalog-stale'> {
  if (log.walksAfter(due.at).length === 0) {
    if (due.why !== 'notification') return [due.why === 'ttl' ? 'ttl-expired' : 'refresh-cached'];
    return [
      'ignored-notification',
      log.wasWalking(due.at) && 'during-walk',
      log.fetches.some(failedByServer) && 'after-failure',
      'other',
    ];
  }
  const names = [...log.version(due.version).byIdentity.keys()];
  const hasSameNames =
    names.length === share?.listed.size && names.every((name) => share.listed.has(name));
  return [
    'not-applied',
    hasSameNames && 'edit-not-applied',
    wasOvertaken(log, due) && 'overtaken',
    (!share || log.fetches.some(failedByServer)) && 'after-failure',
    'other',
  ];
}

const OBLIGATIONS: Record<Due['why'], string> = {
  notification: 'The server announced a change',
  refresh: 'The list was refreshed after a change',
  ttl: 'The ttlMs of a changed page ran out',
};

function report(lag: Lag, view: View, { record, notes }: Context): void {
  const { log, due, share } = lag;
  const where = { at: view.at, subject: { list: log.list }, restsOnWait: true } as const;
  const walk = log.lastWalk;
  const message = `${OBLIGATIONS[due.why]}, and the client still ${share ? 'shows the old' : 'refuses the'} list of ${log.list}.`;
  const triedNew = (walk[0]?.at ?? -1) > due.at;
  const mild = triedNew ? mildCause(record, log, walk) : undefined;
  if (triedNew && !isFinished(walk)) {
    // The reload broke off by the client's own doing: that, and not its age, is the fault.
    const served = pagesOf(walk).flatMap((page) => page.items);
    const isCutShort =
      served.length > 0 &&
      served.length === share?.listed.size &&
      !served.some((item) => share.lacks(item));
    const what = { ...where, message: `${message} ${describeStop(walk)}` };
    if (isCutShort && !mild) return notes.see('catalog-incomplete', whyItStopped(log, walk), what);
    return notes.see('catalog-refused', whyItRefused(record, log, walk, mild), what);
  }
  if (mild) notes.see('catalog-refused', [mild], { ...where, message });
  else notes.see('catalog-stale', whyItLags(lag), { ...where, message });
}

export const catalogStale: Rule = {
  answer(view, { notes }) {
    if (view.op !== 'list') return;
    const caughtUp = ({ log, version }: Share): boolean =>
      version !== undefined && version > 0 && duesFrom(log, 0).length > 0;
    if (view.shares.some(caughtUp)) notes.exercised.add('catalog-stale');
  },
  settled(view, context) {
    for (const lag of lagsOf(context.record, view)) report(lag, view, context);
  },
};
