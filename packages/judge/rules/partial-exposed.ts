import { badPages, brokeOff } from '../facts/allowances.js';
import type { Answer } from '../facts/answer.js';
import type { Facts } from '../facts/facts.js';
import type { ServerEntries } from '../facts/server-entries.js';
import { passed, violated, type Outcome } from '../outcome.js';
import { some } from '../text.js';
import type { Rule } from './rule.js';

function judgeEntries(
  facts: Facts,
  answer: Answer,
  entries: ServerEntries,
): Outcome<'partial-exposed'> {
  const { log, listed, match } = entries;
  if (match.is !== 'partial') return passed(answer, 'it shows a whole list');
  const before = facts.answers.flatMap(({ op, refused, perServer }) =>
    refused ? [] : perServer.filter((other) => other.log === log).map((other) => ({ op, other })),
  );
  // What stood already is one fault, and a list that is wrong in itself is another rule's.
  const isOldNews = before.some(
    ({ op, other }) =>
      other.match.is === 'partial' &&
      (op === 'list' || (listed.size > 0 && other.listsSameAs(entries))),
  );
  if (isOldNews || before.at(-1)?.other.listsSameAs(entries))
    return passed(answer, 'it shows nothing new');

  const hadList = before.some(({ other }) => other.match.is !== 'partial' && other.listed.size > 0);
  const isWalking = answer.duringWalk || log.pending.size > 0;
  // During a retry, the walk before it is the one that failed.
  const ended = log.walks.at(isWalking ? -2 : -1);
  const failed = ended && (brokeOff(ended) ?? badPages(facts, log, ended));
  if (listed.size === 0) {
    if (!hadList) return passed(answer, 'there was no list before');
    if (facts.disconnected.has(log.server)) return passed(answer, 'the server has hung up');
    const message = `The visible list of ${log.list} holds nothing, after a complete list.`;
    return violated(answer, [failed ? 'failed-refresh' : 'cleared'], message);
  }
  const message = `The visible list of ${log.list} holds only ${some([...listed.keys()])}.`;
  if (isWalking && log.requests.at(-1)?.cursor !== undefined)
    return violated(answer, ['mid-walk'], message);
  return failed && hadList && !isWalking
    ? violated(answer, ['failed-refresh'], message)
    : passed(answer, 'no walk was under way');
}

export const partialExposed: Rule<'partial-exposed'> = {
  *answer(answer, facts) {
    if (answer.op !== 'peek' || answer.refused) return;
    for (const entries of answer.perServer) yield judgeEntries(facts, answer, entries);
  },
};
