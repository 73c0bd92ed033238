import { failedByServer } from '../excuses.js';
import type { Rule } from '../rule.js';
import { isLargeFrame } from '../version.js';

export const clientHung: Rule = {
  event(event, at, { record, notes }) {
    if (event.type === 'answer') notes.exercised.add('client-hung');
    const asked = event.type === 'hung' && record.open.get(event.ask);
    if (!asked || record.owesAnswer) return;
    const { logs } = record;
    const { op, list } = asked.event;
    notes.see(
      'client-hung',
      op === 'close'
        ? ['on-close']
        : [
            logs.some((log) => log.notifications.length > 0) && 'after-notification',
            logs.some((log) => log.fetches.some(failedByServer)) && 'after-failure',
            logs.some((log) => log.sent.flat().some(({ page }) => isLargeFrame(page))) &&
              'large-frame',
            'other',
          ],
      {
        message: `The server had answered every request, and ${op} never returned.`,
        at,
        subject: { list },
        restsOnWait: true,
      },
    );
  },
};
