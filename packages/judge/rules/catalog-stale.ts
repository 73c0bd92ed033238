import { lagsOf, obligationsAfter, type Lag } from '../facts/obligations.js';
import { failedByServer, isLast } from '../facts/walk.js';
import { allowed, passed, violated, type Causes } from '../outcome.js';
import type { Rule } from './rule.js';

function wasOvertaken({ log: { requests }, obligation: { version } }: Lag): boolean {
  const newEnd = requests.find(({ page }) => page && isLast(page) && page.version >= version);
  return requests.some(
    ({ page, endedAt = 0 }) =>
      page && page.version < version && endedAt > (newEnd?.endedAt ?? Infinity),
  );
}

function whyItLags(lag: Lag): Causes<'catalog-stale'> {
  const { log, obligation, entries } = lag;
  const { why, at, version } = obligation;
  const sawFailure = log.requests.some(failedByServer);
  if (log.lastWalk.startedAt < at) {
    if (why !== 'notification') return [why === 'ttl' ? 'ttl-expired' : 'refresh-cached'];
    return [
      'ignored-notification',
      log.wasWalking(at) && 'during-walk',
      sawFailure && 'after-failure',
      'other',
    ];
  }
  const names = [...log.version(version).byIdentity.keys()];
  const hasSameNames =
    names.length === entries?.listed.size && names.every((name) => entries.listed.has(name));
  return [
    'not-applied',
    hasSameNames && 'edit-not-applied',
    wasOvertaken(lag) && 'overtaken',
    (!entries || sawFailure) && 'after-failure',
    'other',
  ];
}

export const catalogStale: Rule<'catalog-stale'> = {
  *answer(answer, facts) {
    if (answer.op !== 'list') return;
    for (const { log, version = 0 } of answer.perServer) {
      if (version > 0 && obligationsAfter(log, 0).length > 0) yield passed(answer);
    }
    for (const { allowance, entries } of lagsOf(facts, answer)) {
      if (entries)
        yield allowed(
          answer,
          `it is an old list, but ${allowance ?? 'the settle time is not over'}`,
        );
    }
  },
  *overdue(overdue) {
    if (overdue.because === 'stale') yield violated(overdue, whyItLags(overdue), overdue.message);
  },
};
