import type { Answer } from './answer.js';
import { hasOddName } from './definitions.js';
import type { Facts } from './facts.js';
import type { ListLog } from './list-log.js';

/** A repeated cursor advances by position, so two walks at once take each other's pages. */
function walksOverlap(log: ListLog): boolean {
  if (!log.versions.some((version) => version.repeatsCursor)) return false;
  if (log.singleRequests === 0 && !log.walks.some((walk) => log.wasWalking(walk.startedAt)))
    return false;
  // A client that gives up at the repeat and starts again has overlapped nothing.
  const indexes = log.lastWalk.pages.map((page) => page.index);
  const reachedEnd = [...log.finishedVersions].some((number) => log.version(number).repeatsCursor);
  return reachedEnd || new Set(indexes).size < indexes.length;
}

/** Without markers, a name that the client rewrote cannot be traced to its definition. */
function hasUntraceableEntry({ perServer, unmatched }: Answer): boolean {
  const repeats = perServer.flatMap(({ matches, repeated }) =>
    repeated.length > 0 ? matches : [],
  );
  if (unmatched.length + repeats.length === 0) return false;
  const served = perServer.flatMap(({ log }) => log.served);
  if (unmatched.length > 0 && served.some((item) => item.marker === undefined)) return true;
  const suspects = [...unmatched, ...repeats.map((match) => match.entry)];
  return suspects.some((entry) => entry.marker === undefined) && served.some(hasOddName);
}

/** Why this answer, and all after it, could be read in two ways. */
export function ambiguityOf(facts: Facts, answer: Answer): string | undefined {
  if (facts.observable.entries && facts.logs.some(walksOverlap))
    return 'two walks overlapped on a repeated cursor';
  if (hasUntraceableEntry(answer)) {
    return 'an entry could not be traced to a definition; give entries their description';
  }
  return undefined;
}
