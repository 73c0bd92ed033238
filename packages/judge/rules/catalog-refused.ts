import { LISTS } from '#model';
import { mildCause, spoiled } from '../excuses.js';
import { isFinished, type ListLog } from '../list-log.js';
import type { CaseRecord } from '../record.js';
import type { Context, Rule } from '../rule.js';
import { whyItRefused } from '../stops.js';
import type { Causes } from '../verdict.js';
import type { View } from '../view.js';

/** A change that was announced during a walk lets the client throw; it must converge later. */
export function wasToldMeanwhile(record: CaseRecord, log: ListLog, view: View): boolean {
  const from = log.since(view.askedAt)[0]?.at ?? -1;
  const mayHaveArrived = ({ at, ordered }: ListLog['notifications'][number]): boolean => {
    if (at > from) return true;
    if (record.handshake?.wire === 'memory') return false;
    // On a real wire it may cross the next walk's first request, and on its own stream a whole walk.
    return log.walksAfter(at).filter((walk) => walk.at < from).length <= (ordered ? 0 : 1);
  };
  const isSibling = (other: ListLog): boolean =>
    other.server === log.server && LISTS[other.list].capability === LISTS[log.list].capability;
  return record.logs.some((other) => isSibling(other) && other.notifications.some(mayHaveArrived));
}

/** `undefined` if the refusal is excused. Any list counts: a client may load them all at once. */
function causesOf({ record, earlier }: Context, view: View): Causes<'catalog-refused'> | undefined {
  const { logs, unserved } = record;
  const requests = (log: ListLog): ReturnType<ListLog['since']> => log.since(view.askedAt);
  const broken = logs.filter((log) => spoiled(record, log, requests(log)));
  if (logs.some((log) => wasToldMeanwhile(record, log, view))) return undefined;
  if (broken.length > 0) {
    const losesSoundServer =
      !record.isGateway &&
      view.op !== 'refresh' &&
      view.error !== undefined &&
      broken.every((log) => log.server > 0);
    return losesSoundServer ? ['broken-neighbour'] : undefined;
  }
  const isLoad = ({ op, list }: Pick<View, 'op' | 'list'>): boolean =>
    list === view.list && (op === 'list' || op === 'refresh');
  const overlaps =
    earlier.some((other) => other.at > view.askedAt && isLoad(other)) ||
    [...record.open.values()].some(({ event }) => isLoad(event));
  if (overlaps) return ['overlapping-walks'];
  const mild = logs.map((log) => mildCause(record, log, requests(log))).find(Boolean);
  const own = view.op === 'connect' ? logs : record.logsOf(view.list);
  const culprit =
    own.find((log) => requests(log).length > 0 && !isFinished(requests(log))) ??
    own.findLast((log) => log.server === 0 && requests(log).length > 0);
  const causes = culprit
    ? whyItRefused(record, culprit, requests(culprit), mild)
    : [mild ?? ('other' as const)];
  if (mild || causes[0] === 'altered-cursor') return causes;
  if (unserved.some(({ declared }) => declared)) return ['no-templates'];
  return unserved.length > 0 ? ['undeclared-list', ...causes] : causes;
}

export const catalogRefused: Rule = {
  answer(view, context) {
    const { record, notes } = context;
    if (view.op !== 'connect' && view.op !== 'list' && view.op !== 'refresh') return;
    if (view.op === 'list') notes.exercised.add('catalog-refused');
    const causes = view.refused && causesOf(context, view);
    if (!causes) return;
    const how =
      view.error === undefined ? 'reported the list as incomplete' : `threw: ${view.error}`;
    const message = `The catalog was legal, but ${view.op} ${how}`;
    const list =
      view.op === 'connect'
        ? (record.logs.findLast((log) => log.fetches.length > 0)?.list ?? view.list)
        : view.list;
    notes.see('catalog-refused', causes, { message, at: view.at, subject: { list } });
  },
};
