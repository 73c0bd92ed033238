import { allowed, passed, violated } from '../outcome.js';
import type { Rule } from './rule.js';

/** A smaller burst cannot tell a storm from one walk and a trailing one. */
const SMALLEST_BURST = 8;

export const relistStorm: Rule<'relist-storm'> = {
  *end(_end, { logs }) {
    for (const log of logs) {
      const burst = log.notifications.find(({ count }) => count >= SMALLEST_BURST);
      if (!burst) continue;
      // Walks that the driver asked for are not the burst's.
      const walks = log.walksAfter(burst.at).filter((walk) => walk.requests[0]?.unasked);
      const about = { at: walks[2]?.startedAt ?? burst.at, subject: { list: log.list } };
      if (walks.length < burst.count / 2) {
        yield passed(about, 'a burst of notifications caused few walks');
      } else if (log.requests.some(({ failure, at }) => failure && at > burst.at)) {
        yield allowed(about, 'a failed request may have forced the walks after a burst');
      } else {
        yield violated(
          about,
          ['burst'],
          `${burst.count} notifications in one burst caused about as many walks of ${log.list}.`,
        );
      }
    }
  },
};
