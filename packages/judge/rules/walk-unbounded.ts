import type { CauseOf } from '#model';
import type { ListLog } from '../list-log.js';
import type { Rule } from '../rule.js';

function causeOf(log: ListLog): CauseOf<'walk-unbounded'> {
  const recent = log.fetches.slice(-20);
  if (recent.some((fetch) => fetch.failure)) return 'retries';
  const version = log.versions[recent.at(-1)?.page?.version ?? -1];
  if (recent.some((fetch) => fetch.cursor === undefined)) return 'restarts';
  if (version?.endless) return 'endless';
  return version?.cycles ? 'cycle' : 'other';
}

export const walkUnbounded: Rule = {
  event(event, at, { record, notes }) {
    if (event.type !== 'over-budget') return;
    const { list, method, budget } = event;
    const log = record.logsOf(list).find(({ server }) => server === event.server);
    const cause = log && method.endsWith('/list') ? causeOf(log) : 'other';
    const message = `The client sent more than ${budget} ${method} requests without a pause.`;
    notes.see('walk-unbounded', [cause], { message, at, subject: { list } });
  },
  end({ record, notes }) {
    const metNoEnd = (log: ListLog): boolean =>
      log.versions.some(
        ({ endless, cycles, number, pages }) =>
          (endless || cycles) &&
          log.sent[pages.length - 1]?.some(({ page }) => page.version === number),
      );
    if (record.logs.some(metNoEnd)) notes.exercised.add('walk-unbounded');
  },
};
