import type { CauseOf } from '#model';
import { hasMalformedCursor, isFinished, pagesOf, type Fetch, type ListLog } from './list-log.js';
import type { CaseRecord } from './record.js';
import { hasOptionalDialect, isFlawed } from './traits.js';
import { LARGE, type Version } from './version.js';

export function versionsIn(log: ListLog, fetches: Fetch[]): Version[] {
  return [...new Set(pagesOf(fetches).map((page) => page.version))].map((number) =>
    log.version(number),
  );
}

/** An error that the client provoked excuses nothing. */
export const failedByServer = ({ failure }: Fetch): boolean =>
  failure !== undefined && failure !== 'unknown-cursor';

function isRefusable(record: CaseRecord, log: ListLog, version: Version): boolean {
  return (
    version.endless ||
    version.cycles ||
    version.hasDuplicates ||
    version.items.some((item) => isFlawed(item, log.list, record))
  );
}

/** Whether a walk met one name twice because the list changed under it. */
function metNameTwice(fetches: Fetch[]): boolean {
  const versionOf = new Map<string, number>();
  for (const { cursor, page } of fetches) {
    if (cursor === undefined) versionOf.clear();
    if (!page) continue;
    for (const { identity } of page.items) {
      if ((versionOf.get(identity) ?? page.version) !== page.version) return true;
      versionOf.set(identity, page.version);
    }
  }
  return false;
}

/** Whether the pages that these requests got, taken together, are something to refuse. */
export function servedBadly(record: CaseRecord, log: ListLog, fetches: Fetch[]): boolean {
  const from = fetches[0]?.at ?? Infinity;
  const versions = versionsIn(log, fetches);
  return (
    versions.some((version) => isRefusable(record, log, version)) ||
    pagesOf(fetches).some(hasMalformedCursor) ||
    (versions.length > 1 && metNameTwice(fetches)) ||
    record.identityChanges.some(({ server, at }) => server === log.server && at > from)
  );
}

/** Whether the server gave the client a reason to give up on these requests. */
export function spoiled(record: CaseRecord, log: ListLog, fetches: Fetch[]): boolean {
  return (
    record.isDisconnected(log.server) ||
    log.pending.size > 0 ||
    fetches.some(failedByServer) ||
    servedBadly(record, log, fetches)
  );
}

/** Whether a walk broke off at a failure of the server after `at`. */
export function brokeOff(walk: Fetch[], at = -1): boolean {
  return (
    !isFinished(walk) && walk.some((fetch) => failedByServer(fetch) && (fetch.endedAt ?? 0) > at)
  );
}

/** What makes a refusal of a legal catalog defensible, so that it only warns. */
export function mildCause(
  record: CaseRecord,
  log: ListLog,
  fetches: Fetch[],
): CauseOf<'catalog-refused'> | undefined {
  const versions = versionsIn(log, fetches);
  if (versions.some((version) => version.repeatsCursor)) return 'repeated-cursor';
  // A host may bound what all its servers have together.
  const servers = log.server === 0 ? record.logsOf(log.list) : [];
  const total = servers.reduce((sum, { current }) => sum + current.items.length, 0);
  if (versions.some((version) => version.isLarge) || (servers.length > 1 && total > LARGE.items))
    return 'size-limit';
  const isOptional = versions.some(({ items }) =>
    items.some((item) => hasOptionalDialect(item, record)),
  );
  return isOptional ? 'optional-dialect' : undefined;
}

/** Whether a host has reason to show nothing of this server while it shows the others. */
export function isBroken(record: CaseRecord, log: ListLog): boolean {
  return record.logs.some(
    (own) =>
      own.server === log.server &&
      (spoiled(record, own, own.lastWalk) ||
        (own !== log && !!mildCause(record, own, own.lastWalk))),
  );
}
