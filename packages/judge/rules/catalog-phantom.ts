import { failureTraits } from '#model';
import { isListed } from '../facts/answer.js';
import { passed, violated } from '../outcome.js';
import { some } from '../text.js';
import type { Rule } from './rule.js';

export const catalogPhantom: Rule<'catalog-phantom'> = {
  *answer(answer, facts) {
    if (!isListed(answer)) return;
    const names = some(answer.unmatched.map((entry) => entry.name));
    if (answer.unmatched.length === 0) return yield passed(answer);
    const wasMalformed = facts
      .logsOf(answer.list)
      .some(({ requests }) =>
        requests.some(
          ({ failure }) => failure && failureTraits(failure).stopCause === 'malformed-page',
        ),
      );
    yield violated(
      answer,
      [wasMalformed && 'malformed-page', 'never-served'],
      `The list of ${answer.list} has ${names}, which no server served.`,
    );
  },
};
