import type { History } from '#model';
import { spoiled } from './excuses.js';
import { isLast, pagesOf } from './list-log.js';
import { Reading } from './reading.js';
import type { Rule } from './rule.js';
import { cursorAltered } from './rules/cursor-altered.js';
import { walkUnbounded } from './rules/walk-unbounded.js';
import { describeStop, whyItStopped } from './stops.js';
import type { Verdict } from './verdict.js';

/** A list that the client began to read, never finished, and had no reason to give up. */
const pagesNeverFetched = (refused: boolean): Rule => ({
  end({ record, notes }) {
    for (const log of record.logs) {
      const { list, fetches } = log;
      const last = fetches.at(-1);
      if (!last) continue;
      const finished = pagesOf(fetches).some(isLast);
      if (finished) notes.exercised.add('catalog-incomplete');
      // One list that went wrong may rightly end the client's work on all of them.
      const wasExcused = record.logs.some(
        (other) => spoiled(record, other, other.fetches) || other.notifications.length > 0,
      );
      if (finished || wasExcused) continue;
      const walk = log.lastWalk;
      const version = log.version(last.page?.version ?? 0);
      const fetched = pagesOf(fetches).reduce((most, { index }) => Math.max(most, index + 1), 0);
      if (refused || version.isLarge || version.repeatsCursor) {
        notes.notExercised.add(
          'the wire does not show whether a client that stopped early said so',
        );
      } else if (version.pages.slice(fetched).some((page) => page.items.length > 0)) {
        const message = `Page ${fetched + 1} of ${list} was never fetched. ${describeStop(walk)}`;
        notes.see('catalog-incomplete', whyItStopped(log, walk), {
          message,
          at: last.endedAt ?? last.at,
          subject: { list },
        });
      }
    }
  },
});

/** What the wire alone proves. `refused`: the client said in some other way that it failed. */
export function judgeWire(history: History, refused = false): Verdict {
  return new Reading(history, [pagesNeverFetched(refused), cursorAltered, walkUnbounded]).verdict();
}
