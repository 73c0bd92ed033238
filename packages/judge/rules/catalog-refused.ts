import { changeMeanwhile, firstOf, mildCause, reasonToGiveUp } from '../facts/allowances.js';
import type { Answer } from '../facts/answer.js';
import type { Facts } from '../facts/facts.js';
import type { ListLog } from '../facts/list-log.js';
import type { Walk } from '../facts/walk.js';
import { allowed, passed, untested, violated, type Causes, type Outcome } from '../outcome.js';
import type { Rule } from './rule.js';
import { describeStop, whyItRefused } from './walk-causes.js';

type Id = 'catalog-refused';

function causesOf(facts: Facts, answer: Answer): Causes<Id> {
  const { logs, unserved } = facts;
  const walksOf = (log: ListLog): Walk[] => log.walksSince(answer.askedAt);
  const isLoad = ({ op, list }: Pick<Answer, 'op' | 'list'>): boolean =>
    list === answer.list && (op === 'list' || op === 'refresh');
  const alongside = [
    ...facts.answers.filter(({ at }) => at > answer.askedAt),
    ...facts.openAsks.values(),
  ];
  if (alongside.some(isLoad)) return ['overlapping-walks'];
  const mild = firstOf(logs, (log) => mildCause(facts, log, walksOf(log)));
  const walked = (answer.op === 'connect' ? logs : facts.logsOf(answer.list)).filter(
    (log) => log.walks.length > 0,
  );
  const culprit =
    walked.find((log) => log.lastWalk.end !== 'finished') ??
    walked.findLast((log) => log.server === 0);
  const causes = culprit
    ? whyItRefused(facts, culprit, walksOf(culprit), mild)
    : [mild ?? ('other' as const)];
  if (mild || causes[0] === 'altered-cursor') return causes;
  if (unserved.some(({ declared }) => declared)) return ['no-templates'];
  return unserved.length > 0 ? ['undeclared-list', ...causes] : causes;
}

/** Any list may excuse a refusal: a client may load them all at once. */
function judgeRefusal(facts: Facts, answer: Answer): Outcome<Id> {
  const { op, error, at } = answer;
  const { logs, observable } = facts;
  const change = firstOf(logs, (log) => changeMeanwhile(facts, log, answer));
  const failureOf = (log: ListLog): string | undefined =>
    reasonToGiveUp(facts, log, log.walksSince(answer.askedAt));
  const own = change ?? firstOf(logs, (log) => (log.server === 0 ? failureOf(log) : undefined));
  const neighbours = own ?? firstOf(logs, failureOf);
  // A host that can report one failed server must not throw for it.
  const losesSoundServer = observable.failedServers && op !== 'refresh' && error !== undefined;
  if (neighbours && (own || !losesSoundServer)) return allowed(answer, neighbours);
  if (!observable.steps && facts.calls.length > 0)
    return untested(answer, 'the client failed after a call of its own, which may be why');
  const last = op === 'connect' ? logs.findLast((log) => log.requests.length > 0) : undefined;
  const how = error === undefined ? 'reported the list as incomplete' : `threw: ${error}`;
  return violated(
    { at, subject: { list: last?.list ?? answer.list } },
    neighbours ? ['broken-neighbour'] : causesOf(facts, answer),
    `The catalog was legal, but ${observable.steps ? `${op} ${how}` : error}`,
  );
}

export const catalogRefused: Rule<Id> = {
  *answer(answer, facts) {
    const { op, refused } = answer;
    if (op !== 'connect' && op !== 'list' && op !== 'refresh') return;
    if (refused) yield judgeRefusal(facts, answer);
    else if (op === 'list' || !facts.observable.steps) yield passed(answer);
  },
  *overdue(overdue, facts) {
    const { because, log, mild, message } = overdue;
    if (because !== 'refused') return;
    const walk = log.lastWalk;
    if (walk.end === 'finished') yield violated(overdue, [mild], message);
    else
      yield violated(
        overdue,
        whyItRefused(facts, log, [walk], mild),
        `${message} ${describeStop(walk)}`,
      );
  },
};
