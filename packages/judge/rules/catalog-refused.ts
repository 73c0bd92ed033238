import { firstOf, mildCause, reasonToRefuse } from '../facts/allowances.js';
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
  if (causes[0] === 'altered-cursor') return causes;
  const missing = unserved.some(({ declared }) => declared) ? 'no-templates' : 'undeclared-list';
  return [unserved.length > 0 && missing, ...causes];
}

/** A client that threw after a long silence is `client-hung`. */
function judgeRefusal(facts: Facts, answer: Answer): Outcome<Id> | undefined {
  const { op, error, at } = answer;
  const { logs, observable } = facts;
  const own = reasonToRefuse(facts, answer, (log) => log.server === 0);
  const neighbours = own ?? reasonToRefuse(facts, answer);
  // A host that can report one failed server must not throw for it.
  const losesSoundServer = observable.failedServers && op !== 'refresh' && error !== undefined;
  if (neighbours && (own || !losesSoundServer)) return allowed(answer, neighbours);
  if (!neighbours && answer.silentMs) return undefined;
  if (!observable.steps && facts.calls.length > 0)
    return untested(answer, 'the client failed after a call of its own, which may be why');
  const last = op === 'connect' ? logs.findLast((log) => log.requests.length > 0) : undefined;
  const hasLarge = logs.some((log) => !log.current.isSmall);
  const how = error === undefined ? 'reported the list as incomplete' : `threw: ${error}`;
  return violated(
    { at, subject: { list: last?.list ?? answer.list } },
    neighbours ? [hasLarge && 'size-limit', 'broken-neighbour'] : causesOf(facts, answer),
    `The catalog was legal, but ${observable.steps ? `${op} ${how}` : error}`,
  );
}

export const catalogRefused: Rule<Id> = {
  *answer(answer, facts) {
    const { op, refused } = answer;
    if (op !== 'connect' && op !== 'list' && op !== 'refresh') return;
    const refusal = refused && judgeRefusal(facts, answer);
    if (refusal) yield refusal;
    else if (!refused && facts.logs.length === 0)
      yield passed(answer, 'a server without lists was taken');
    else if (!refused && (op === 'list' || !facts.observable.steps)) yield passed(answer);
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
