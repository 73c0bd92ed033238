import type { Rule } from '../rule.js';

/** A smaller burst cannot tell a storm from one walk and a trailing one. */
const SMALLEST_BURST = 8;

export const relistStorm: Rule = {
  end({ record, notes }) {
    for (const log of record.logs) {
      const burst = log.notifications.find(({ count }) => count >= SMALLEST_BURST);
      if (!burst) continue;
      notes.exercised.add('relist-storm');
      // Walks that the driver asked for, and those that the server forced, are not the burst's.
      const walks = log.walksAfter(burst.at).filter((walk) => walk.unasked);
      const wasForced = log.fetches.some(({ failure, at }) => failure && at > burst.at);
      if (wasForced || walks.length < burst.count / 2) continue;
      const message = `${burst.count} notifications in one burst caused about as many walks of ${log.list}.`;
      notes.see('relist-storm', ['burst'], {
        message,
        at: walks[2]?.at ?? burst.at,
        subject: { list: log.list },
      });
    }
  },
};
