import { ERROR_CODES, type Item } from '#model';
import { firstOf, mildCause, reasonToDropServer, reasonToGiveUp } from '../facts/allowances.js';
import { isListed, type Answer } from '../facts/answer.js';
import { hasOddName, isFlawed } from '../facts/definitions.js';
import type { Facts } from '../facts/facts.js';
import type { ListLog } from '../facts/list-log.js';
import type { ServerEntries } from '../facts/server-entries.js';
import { hasMalformedCursor, type Walk } from '../facts/walk.js';
import { allowed, passed, untested, violated, type Causes, type Outcome } from '../outcome.js';
import { some } from '../text.js';
import type { Rule } from './rule.js';
import { describeStop, whyItStopped } from './walk-causes.js';

type Id = 'catalog-incomplete';

const MAY_HAVE_SAID_SO = 'the wire does not show whether a client that stopped early said so';

const hasBrokenNeighbour = (facts: Facts, { log, listed }: ServerEntries): boolean =>
  listed.size === 0 && facts.neighboursOf(log).some((other) => reasonToDropServer(facts, other));

/** Why items that were served may have been left out. */
function whyItDropped(facts: Facts, entries: ServerEntries, missing: Item[]): Causes<Id> {
  const { log } = entries;
  const { versions, pages, requests } = log.lastWalk;
  const items = versions.flatMap((version) => version.items);
  const others = facts.neighboursOf(log);
  const isKept = new Set(pages.at(-1)?.items.map((item) => item.identity));
  const hasNamesakes = new Set(items.map((item) => item.definition.name)).size < items.length;
  // A cap cuts off the end of a list, or lets its start fall out.
  const isAtAnEnd = [items[0], items.at(-1)].some((item) => item && missing.includes(item));
  return [
    missing.every((item) => !isKept.has(item.identity)) && requests.length > 1 && 'earlier-page',
    items.some((item) => isFlawed(item, log.list, facts)) && 'bad-schema',
    missing.some(({ identity }) => others.some((other) => other.servedByIdentity.has(identity))) &&
      'same-name',
    hasBrokenNeighbour(facts, entries) && 'broken-neighbour',
    isAtAnEnd && versions.some((version) => !version.isSmall) && 'size-limit',
    pages.some(hasMalformedCursor) && 'malformed-page',
    requests.some(({ failure }) => failure) && 'failed-page',
    (items.some(hasOddName) || hasNamesakes) && 'odd-name',
    'other',
  ];
}

/** The walk that the list came from: the one before the last if it gave just these items. */
function walkBehind({ log, listed }: ServerEntries): Walk {
  const gaveThem = ({ items }: Walk): boolean =>
    items.length === listed.size && items.every((item) => listed.has(item.identity));
  const before = log.walks.at(-2);
  const isEarlier = before && before.end !== 'finished' && listed.size > 0 && gaveThem(before);
  return isEarlier && !gaveThem(log.lastWalk) ? before : log.lastWalk;
}

function lacksItems(facts: Facts, answer: Answer, entries: ServerEntries): Outcome<Id> {
  const { log } = entries;
  const walk = walkBehind(entries);
  const missing = (walk.versions.at(-1) ?? log.current).items.filter((item) => entries.lacks(item));
  const lacking =
    missing.length > 0 ? `lacks ${some(missing.map((item) => item.identity))}` : 'has no end';
  const silence = answer.refused
    ? 'though its server did nothing wrong'
    : 'and the client reported no error';
  const message = `The list of ${log.list} ${lacking}, ${silence}.`;
  if (walk.end === 'finished' || hasBrokenNeighbour(facts, entries))
    return violated(answer, whyItDropped(facts, entries, missing), message);
  return violated(answer, whyItStopped(log, walk), `${message} ${describeStop(walk)}`);
}

/** Judges entries that are only a part of their server's list. */
function judgePart(facts: Facts, answer: Answer, entries: ServerEntries): Outcome<Id> {
  const { log, listed } = entries;
  const before = facts.answers.findLast((one) => isListed(one) && one.list === log.list);
  const old = before?.perServer.find((one) => one.log === log);
  // A cached wrong answer is one fault, whatever happens on the wire after it.
  if (old?.match.is === 'partial' && old.listsSameAs(entries))
    return allowed(answer, 'it repeats an answer that was judged');
  if (listed.size === 0 && log.lastWalk.requests[0]?.code === ERROR_CODES.methodNotFound)
    return allowed(answer, 'the server said that it has no such list');
  const broken = reasonToDropServer(facts, log);
  const mayRefuse = broken ?? mildCause(facts, log);
  if (mayRefuse && !facts.observable.refusals) return untested(answer, MAY_HAVE_SAID_SO);
  if (answer.refused) {
    // The refusal is judged by its own rule. Here a sound server must outlive a broken one.
    const isSound =
      !mayRefuse && log.current.isSmall && log.notifications.length === 0 && listed.size === 0;
    const isLost = isSound && facts.logs.some((other) => reasonToDropServer(facts, other));
    return isLost
      ? lacksItems(facts, answer, entries)
      : allowed(answer, 'it said that the list is incomplete');
  }
  if (!broken || listed.size > 0 || answer.perServer.length === 1)
    return lacksItems(facts, answer, entries);
  const message = `The list of ${log.list} has nothing of server ${log.server + 1}, and the client reported no error.`;
  return violated(
    answer,
    [facts.observable.failedServers ? 'server-left-out' : 'upstream-left-out'],
    message,
  );
}

function judgeEntries(facts: Facts, answer: Answer, entries: ServerEntries): Outcome<Id> {
  const { match, repeated, version = 0 } = entries;
  if (match.is === 'partial') return judgePart(facts, answer, entries);
  if (match.is === 'walked') return passed(answer, 'it has all that one walk was served');
  if (answer.refused || repeated.length > 0 || !match.versions.every(({ cycles }) => cycles))
    return passed(answer, `it has all of version ${version + 1}`);
  if (!facts.observable.refusals) return untested(answer, MAY_HAVE_SAID_SO);
  return violated(
    answer,
    ['cycle-unreported'],
    `The pages of ${answer.list} never end, and the client reported no error.`,
  );
}

/** Without entries, only a list that the client began to read and never finished shows. */
function* judgeRequests(facts: Facts, log: ListLog): Iterable<Outcome<Id>> {
  const { list, lastWalk: walk, sent } = log;
  if (!walk.last) return;
  const about = { at: walk.last.endedAt ?? walk.last.at, subject: { list } };
  if (log.finishedVersions.size > 0)
    return yield passed(about, `the last page of ${list} was fetched`);
  // One list that went wrong may rightly end the client's work on all of them.
  const allowance = firstOf(facts.logs, (other) =>
    other.notifications.length > 0
      ? 'a change was announced'
      : reasonToGiveUp(facts, other, other.walks),
  );
  if (allowance) return yield allowed(about, allowance);
  const version = log.version(walk.last.page?.version ?? 0);
  if (facts.answers.some(({ refused }) => refused))
    return yield allowed(about, 'the client said that it failed');
  if (facts.openAsks.size > 0 || version.isLarge || version.repeatsCursor)
    return yield untested(about, MAY_HAVE_SAID_SO);
  if (version.pages.slice(sent.length).every((page) => page.items.length === 0)) return;
  const message = `Page ${sent.length + 1} of ${list} was never fetched. ${describeStop(walk)}`;
  yield violated(about, whyItStopped(log, walk), message);
}

export const catalogIncomplete: Rule<Id> = {
  *answer(answer, facts) {
    if (answer.op !== 'list' || (answer.refused && answer.perServer.length < 2)) return;
    for (const entries of answer.perServer) yield judgeEntries(facts, answer, entries);
  },
  *overdue(overdue) {
    const { because, log, message } = overdue;
    if (because !== 'cut-short') return;
    yield violated(
      overdue,
      whyItStopped(log, log.lastWalk),
      `${message} ${describeStop(log.lastWalk)}`,
    );
  },
  *end(_end, facts) {
    if (!facts.observable.entries) for (const log of facts.logs) yield* judgeRequests(facts, log);
  },
};
