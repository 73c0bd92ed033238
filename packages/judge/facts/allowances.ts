// What excuses a client. Each function gives its reason in words, or `undefined` if there is none.
import { LISTS, failureTraits, type CauseOf } from '#model';
import type { Answer } from './answer.js';
import { hasOptionalDialect, isFlawed } from './definitions.js';
import type { Facts } from './facts.js';
import type { ListLog, Notification } from './list-log.js';
import { LARGE, type Version } from './version.js';
import { failedByServer, hasMalformedCursor, type Walk } from './walk.js';

export type Allowance = string | undefined;

export function firstOf<Value, Result>(
  values: Value[],
  find: (value: Value) => Result | undefined,
): Result | undefined {
  for (const value of values) {
    const result = find(value);
    if (result) return result;
  }
  return undefined;
}

function flawOf(facts: Facts, log: ListLog, version: Version): Allowance {
  if (version.endless) return 'the list has no end';
  if (version.cycles) return 'the pages form a cycle';
  if (version.hasDuplicates) return 'the list has one item twice';
  const hasFlawed = version.items.some((item) => isFlawed(item, log.list, facts));
  return hasFlawed ? 'a definition is malformed or cannot compile' : undefined;
}

function metItemTwice({ pages }: Walk): boolean {
  const versionOf = new Map<string, number>();
  for (const { items, version } of pages) {
    for (const { identity } of items) {
      if ((versionOf.get(identity) ?? version) !== version) return true;
      versionOf.set(identity, version);
    }
  }
  return false;
}

/** What makes the pages of a walk, taken together, something to refuse. */
export function badPages(facts: Facts, log: ListLog, walk: Walk): Allowance {
  const { versions, startedAt } = walk;
  const flaw = firstOf(versions, (version) => flawOf(facts, log, version));
  if (flaw || startedAt < 0) return flaw;
  if (walk.pages.some(hasMalformedCursor)) return 'a nextCursor is not a string';
  if (versions.length > 1 && metItemTwice(walk)) return 'a change made the walk meet an item twice';
  const changed = facts.identityChanges.some(
    ({ server, at }) => server === log.server && at > startedAt,
  );
  return changed ? 'the server changed its identity' : undefined;
}

/** The first failure of the server in a walk that came after `at`. */
function failedPage({ requests }: Walk, at = -1): Allowance {
  const index = requests.findIndex((one) => failedByServer(one) && (one.endedAt ?? 0) > at);
  const failure = requests[index]?.failure;
  if (!failure) return undefined;
  const before = requests.slice(0, index).findLast(({ page }) => page)?.page;
  return `page ${(before?.index ?? -1) + 2} ${failureTraits(failure).happened}`;
}

/** The failure of the server, after `at`, that a walk did not get past. */
export const brokeOff = (walk: Walk, at?: number): Allowance =>
  walk.end === 'finished' ? undefined : failedPage(walk, at);

/** Why the client may give up on these walks. */
export function reasonToGiveUp(facts: Facts, log: ListLog, walks: Walk[]): Allowance {
  const reason = firstOf(walks, (walk) => failedPage(walk) ?? badPages(facts, log, walk));
  if (reason) return reason;
  if (facts.disconnected.has(log.server)) return 'the server ended the connection';
  return log.pending.size > 0 ? 'a request has no answer yet' : undefined;
}

/** What makes it defensible to refuse these walks of a legal catalog, so that it only warns. */
export function mildCause(
  facts: Facts,
  log: ListLog,
  walks = [log.lastWalk],
): CauseOf<'catalog-refused'> | undefined {
  const versions = [...new Set(walks.flatMap((walk) => walk.versions))];
  if (versions.some((version) => version.repeatsCursor)) return 'repeated-cursor';
  // A host may bound what all its servers have together.
  const servers = log.server === 0 ? facts.logsOf(log.list) : [];
  const total = servers.reduce((sum, { current }) => sum + current.items.length, 0);
  if (versions.some((version) => version.isLarge) || (servers.length > 1 && total > LARGE.items))
    return 'size-limit';
  const isOptional = versions.some(({ items }) =>
    items.some((item) => hasOptionalDialect(item, facts)),
  );
  return isOptional ? 'optional-dialect' : undefined;
}

/** Why a host may show nothing of this server while it shows the others. */
export function reasonToDropServer(facts: Facts, log: ListLog): Allowance {
  const lists = facts.logs.filter(({ server }) => server === log.server);
  return firstOf(lists, (own) => {
    const reason = reasonToGiveUp(facts, own, [own.lastWalk]);
    return (
      reason ??
      (own !== log && mildCause(facts, own) ? `its ${own.list} may be refused` : undefined)
    );
  });
}

/** Why the client may keep the last complete list of `log`, although `version` was due from `at`. */
export function reasonToKeepOld(
  facts: Facts,
  log: ListLog,
  { version, at }: { version: number; at: number },
): Allowance {
  if (facts.disconnected.has(log.server)) return 'the server ended the connection';
  if (facts.owesAnswer) return 'a request has no answer yet';
  // A client may reload all its lists, or all its servers, as one transaction.
  return firstOf(facts.logs, (other) =>
    // While a new walk is under way, the one before it still counts.
    firstOf(other.walks.slice(other.lastWalk.end === 'open' ? -2 : -1), (walk) => {
      const hasNewPages = other === log && walk.pages.some((page) => page.version >= version);
      const isRecent = hasNewPages || (walk.last?.endedAt ?? 0) > at;
      return brokeOff(walk, at) ?? (isRecent ? badPages(facts, other, walk) : undefined);
    }),
  );
}

/** A change that was announced during a walk lets the client throw; it must converge later. */
export function changeMeanwhile(facts: Facts, log: ListLog, { askedAt }: Answer): Allowance {
  const from = log.walksSince(askedAt)[0]?.startedAt ?? -1;
  const mayHaveArrived = ({ at, ordered }: Notification): boolean => {
    if (at > from) return true;
    if (!facts.wire.carriesBytes) return false;
    // On a real wire it may cross the next walk's first request, and on its own stream a whole walk.
    return log.walksAfter(at).filter((walk) => walk.startedAt < from).length <= (ordered ? 0 : 1);
  };
  const isSibling = (other: ListLog): boolean =>
    other.server === log.server && LISTS[other.list].capability === LISTS[log.list].capability;
  const told = facts.logs.some(
    (other) => isSibling(other) && other.notifications.some(mayHaveArrived),
  );
  return told ? 'a change was announced during the walk' : undefined;
}

/** Why the client may refuse on account of the servers that `isCounted` picks. Any list counts: it may load all at once. */
export function reasonToRefuse(
  facts: Facts,
  answer: Answer,
  isCounted: (log: ListLog) => boolean = () => true,
): Allowance {
  return (
    firstOf(facts.logs, (log) => changeMeanwhile(facts, log, answer)) ??
    firstOf(facts.logs.filter(isCounted), (log) =>
      reasonToGiveUp(facts, log, log.walksSince(answer.askedAt)),
    )
  );
}
