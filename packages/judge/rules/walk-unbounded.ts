import type { CauseOf } from '#model';
import type { ListLog } from '../facts/list-log.js';
import { passed, violated } from '../outcome.js';
import type { Rule } from './rule.js';

function causeOf(log: ListLog): CauseOf<'walk-unbounded'> {
  const recent = log.requests.slice(-20);
  if (recent.some((request) => request.failure)) return 'retries';
  const version = log.versions[recent.at(-1)?.page?.version ?? -1];
  if (recent.some((request) => request.cursor === undefined)) return 'restarts';
  if (version?.endless) return 'endless';
  return version?.cycles ? 'cycle' : 'other';
}

export const walkUnbounded: Rule<'walk-unbounded'> = {
  *incident(event, facts) {
    if (event.type !== 'over-budget') return;
    const { list, method, budget, at } = event;
    const log = facts.logsOf(list).find(({ server }) => server === event.server);
    const cause = log && method.endsWith('/list') ? causeOf(log) : 'other';
    const message = `The client sent more than ${budget} ${method} requests without a pause.`;
    yield violated({ at, subject: { list } }, [cause], message);
  },
  *end(end, facts) {
    const metNoEnd = (log: ListLog): boolean =>
      log.versions.some(
        ({ endless, cycles, number, pages }) =>
          (endless || cycles) &&
          log.sent[pages.length - 1]?.some(({ page }) => page.version === number),
      );
    if (facts.logs.some(metNoEnd)) yield passed(end);
  },
};
