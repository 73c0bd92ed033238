import { jsonEqual } from '#model';
import { firstOf } from '../facts/allowances.js';
import { isListed, type Answer } from '../facts/answer.js';
import { hasSchemasOf, type Match } from '../facts/matching.js';
import { passed, violated, type Outcome } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

function alteration(
  answer: Answer,
  { log, entry, items, identity }: Match,
): Outcome<'definition-altered'> | undefined {
  if (items.some((item) => hasSchemasOf(entry, item))) return undefined;
  const isInput = !items.some((item) => hasSchemasOf({ ...entry, outputSchema: undefined }, item));
  const field = isInput ? 'inputSchema' : 'outputSchema';
  // A client may fill in a schema that the server left out.
  if (isInput && items.some(({ definition }) => definition[field] === undefined)) return undefined;
  // Many tools have the same plain `inputSchema`, so an equal one proves nothing.
  const isAnothers = log.served.some(
    (other) =>
      (!isInput || other.identity === identity) && jsonEqual(other.definition[field], entry[field]),
  );
  const cause = isAnothers ? 'other-definition' : isInput ? 'input-schema' : 'output-schema';
  return violated(
    answer,
    [cause],
    `The ${field} of ${cut(identity)} is not the one that the server sent.`,
  );
}

export const definitionAltered: Rule<'definition-altered'> = {
  *answer(answer) {
    if (!isListed(answer) || answer.list !== 'tools') return;
    for (const { matches } of answer.perServer) {
      if (matches.every(({ entry }) => (entry.inputSchema ?? entry.outputSchema) === undefined))
        continue;
      yield firstOf(matches, (match) => alteration(answer, match)) ?? passed(answer);
    }
  },
};
