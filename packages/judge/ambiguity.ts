import { isLast, pagesOf, type ListLog } from './list-log.js';
import type { CaseRecord } from './record.js';
import { hasOddName } from './traits.js';
import type { View } from './view.js';

/** A repeated cursor advances by position, so two walks at once take each other's pages. */
function walksOverlap(log: ListLog): boolean {
  if (!log.versions.some((version) => version.repeatsCursor)) return false;
  const interrupted = log.fetches.some(
    ({ cursor, at, single }) => single || (cursor === undefined && log.wasWalking(at)),
  );
  if (!interrupted) return false;
  // A client that gives up at the repeat and starts again has overlapped nothing.
  const indexes = pagesOf(log.lastWalk).map((page) => page.index);
  const reachedEnd = pagesOf(log.fetches).some(
    (page) => isLast(page) && log.version(page.version).repeatsCursor,
  );
  return reachedEnd || new Set(indexes).size < indexes.length;
}

/** Without markers, a name that the client rewrote cannot be traced to its definition. */
function hasUntraceableEntry({ shares, unmatched }: View): boolean {
  const repeats = shares.flatMap(({ matches, repeated }) => (repeated.length > 0 ? matches : []));
  if (unmatched.length + repeats.length === 0) return false;
  const served = shares.flatMap(({ log }) => [...log.servedByIdentity.values()].flat());
  if (unmatched.length > 0 && served.some((item) => item.marker === undefined)) return true;
  const suspects = [...unmatched, ...repeats.map((match) => match.entry)];
  return suspects.some((entry) => entry.marker === undefined) && served.some(hasOddName);
}

/** Why this answer, and all after it, could be read in two ways. */
export function ambiguityOf(record: CaseRecord, view: View): string | undefined {
  if (record.logs.some(walksOverlap)) return 'two walks overlapped on a repeated cursor';
  if (hasUntraceableEntry(view)) {
    return 'an entry could not be traced to a definition; give entries their description';
  }
  return undefined;
}
