import { lagsOf, obligationsAfter, type Lag, type Overdue } from '../facts/obligations.js';
import { failedByServer, isLast } from '../facts/walk.js';
import { allowed, passed, violated, type Causes } from '../outcome.js';
import { seconds } from '../text.js';
import type { Rule } from './rule.js';

function wasOvertaken({ log: { requests }, obligation: { version } }: Lag): boolean {
  const newEnd = requests.find(({ page }) => page && isLast(page) && page.version >= version);
  return requests.some(
    ({ page, endedAt = 0 }) =>
      page && page.version < version && endedAt > (newEnd?.endedAt ?? Infinity),
  );
}

function whyItLags(lag: Overdue): Causes<'catalog-stale'> {
  const { log, obligation, entries } = lag;
  const { why, at, version } = obligation;
  const sawFailure = log.requests.some(failedByServer);
  const isLater = version > 1;
  if (log.lastWalk.startedAt < at) {
    if (why !== 'notification') return [why === 'ttl' ? 'ttl-expired' : 'refresh-cached'];
    return [
      'ignored-notification',
      log.wasWalking(at) && 'during-walk',
      sawFailure && 'after-failure',
      isLater && 'later-change',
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
    isLater && 'later-change',
    !log.current.isSmall && 'size-limit',
    lag.mild === 'size-limit' ? lag.mild : 'other',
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
  *incident(slow, facts) {
    const answer = slow.type === 'slow' && facts.lastListed(slow.list);
    if (!answer) return;
    const about = { at: answer.at, subject: answer.subject };
    yield violated(
      about,
      ['slow'],
      `A change showed in the list of ${slow.list} only after ${seconds(slow.ms)}.`,
    );
  },
  *overdue(overdue) {
    if (overdue.because === 'stale') yield violated(overdue, whyItLags(overdue), overdue.message);
  },
};
