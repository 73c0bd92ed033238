import { isLargeFrame } from '../facts/version.js';
import { failedByServer } from '../facts/walk.js';
import { allowed, passed, violated } from '../outcome.js';
import type { Rule } from './rule.js';

export const clientHung: Rule<'client-hung'> = {
  answer: (answer) => [passed(answer)],
  *incident(hang, { openAsks, logs, owesAnswer, observable }) {
    const ask = hang.type === 'hung' && openAsks.get(hang.ask);
    if (!ask) return;
    const about = { at: hang.at, subject: { list: ask.list }, restsOnWait: true } as const;
    if (owesAnswer) return yield allowed(about, `${ask.op} waits for a request that got no answer`);
    const message = `The server had answered every request, and ${observable.steps ? `${ask.op} never returned` : 'the client never ended'}.`;
    if (ask.op === 'close') return yield violated(about, ['on-close'], message);
    yield violated(
      about,
      [
        logs.some((log) => log.notifications.length > 0) && 'after-notification',
        logs.some((log) => log.requests.some(failedByServer)) && 'after-failure',
        logs.some((log) => log.sent.flat().some(({ page }) => isLargeFrame(page))) && 'large-frame',
        'other',
      ],
      message,
    );
  },
};
