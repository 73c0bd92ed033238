import { reasonToRefuse } from '../facts/allowances.js';
import type { Facts } from '../facts/facts.js';
import { isLargeFrame } from '../facts/version.js';
import { failedByServer } from '../facts/walk.js';
import { passed, untested, violated, type Causes } from '../outcome.js';
import { seconds } from '../text.js';
import type { Rule } from './rule.js';

const OWES_NOTHING = 'The server had answered every request, and';

const causesOf = ({ logs }: Facts): Causes<'client-hung'> => [
  logs.some((log) => log.notifications.length > 0) && 'after-notification',
  logs.some((log) => log.requests.some(failedByServer)) && 'after-failure',
  logs.some((log) => log.sent.flat().some(({ page }) => isLargeFrame(page))) && 'large-frame',
  'other',
];

export const clientHung: Rule<'client-hung'> = {
  *answer(answer, facts) {
    const { op, silentMs, error } = answer;
    if (!silentMs || op === 'close' || op === 'page' || reasonToRefuse(facts, answer))
      return yield passed(answer);
    yield violated(
      answer,
      causesOf(facts),
      `${OWES_NOTHING} ${op} waited ${seconds(silentMs)} and threw: ${error}`,
    );
  },
  *incident(hang, facts) {
    const ask = hang.type === 'hung' && facts.openAsks.get(hang.ask);
    if (!ask) return;
    const about = { at: hang.at, subject: { list: ask.list }, restsOnWait: true } as const;
    if (facts.owesAnswer)
      return yield untested(
        about,
        'the client was still waiting for an answer when the watch ended',
      );
    const what = facts.observable.steps ? `${ask.op} did not return` : 'the client did not end';
    const message = `${OWES_NOTHING} ${what} within ${seconds(hang.ms)} (--timeout-ms).`;
    yield violated(about, ask.op === 'close' ? ['on-close'] : causesOf(facts), message);
  },
};
