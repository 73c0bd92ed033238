// Why a walk may have ended early. Several rules name these causes.
import { failureTraits, isOddCursor, type CauseOf } from '#model';
import {
  declaresDialect,
  hasOddName,
  hasOptionalDialect,
  schemaIds,
} from '../facts/definitions.js';
import type { Facts } from '../facts/facts.js';
import type { ListLog } from '../facts/list-log.js';
import type { Walk } from '../facts/walk.js';
import type { Causes } from '../outcome.js';
import { quote } from '../text.js';

/** Where a walk ended, in words. */
export function describeStop({ last }: Walk): string {
  if (!last) return 'No page was requested.';
  if (!last.page)
    return `The request with ${last.cursor === undefined ? 'no cursor' : `cursor ${quote(last.cursor)}`} got no page.`;
  return `The walk stopped after page ${last.page.index + 1}, whose nextCursor is ${quote(last.page.next)}.`;
}

/** Why a walk may have ended silently before its last page. */
export function whyItStopped(log: ListLog, walk: Walk): Causes<'catalog-incomplete'> {
  const { last } = walk;
  if (!last) return ['never-asked'];
  if (!last.page) return [last.failure ? failureTraits(last.failure).stopCause : 'unanswered-page'];
  const { index, items, next } = last.page;
  const version = log.version(last.page.version);
  const before = walk.pages.slice(0, -1);
  const everWentOn = log.requests.some(({ cursor, single }) => cursor !== undefined && !single);
  return [
    index === 0 && !everWentOn && 'first-page-only',
    index === 0 && walk.requests[0] !== log.requests[0] && 'first-page-on-refresh',
    next === '' && 'empty-cursor',
    before.some((page) => page.items.length > items.length) && 'short-page',
    items.length === 0 && 'empty-page',
    before.some((page) => page.next === next) && 'repeated-cursor',
    typeof next !== 'string' && 'malformed-page',
    version.endless && 'endless',
    !version.isSmall && 'size-limit',
    isOddCursor(next) && 'odd-cursor',
    version.cycles && 'cycle',
    'other',
  ];
}

/** Why a client may have refused what these walks got. */
export function whyItRefused(
  facts: Facts,
  log: ListLog,
  walks: Walk[],
  mild?: CauseOf<'catalog-refused'>,
): Causes<'catalog-refused'> {
  if (walks.some(({ requests }) => requests.some(({ failure }) => failure === 'unknown-cursor')))
    return ['altered-cursor'];
  const pages = walks.flatMap((walk) => walk.pages);
  const versions = [...new Set(walks.flatMap((walk) => walk.versions))];
  const items = versions.flatMap((version) => version.items);
  const ids = log.versions.flatMap((version) => version.items.flatMap(schemaIds));
  const others = facts.neighboursOf(log);
  return [
    pages.some(({ next }) => next !== undefined) && 'several-pages',
    pages.some(({ next }) => next === '') && 'empty-cursor',
    pages.some((page) => page.items.length === 0) && 'empty-page',
    items.some(({ identity }) => others.some((other) => other.servedByIdentity.has(identity))) &&
      'same-name',
    new Set(ids).size < ids.length && 'shared-id',
    items.some(declaresDialect) && 'dialect',
    items.some(hasOddName) && 'odd-name',
    pages.some(({ next }) => isOddCursor(next)) && 'odd-cursor',
    versions.some((version) => version.repeatsCursor) && 'repeated-cursor',
    items.some((item) => hasOptionalDialect(item, facts)) && 'optional-dialect',
    log.walks[0] !== walks[0] && 'after-earlier-walks',
    // A client may bound all its lists and servers together.
    (others.length > 0 ||
      facts.logs.some((one) => one.versions.some((version) => !version.isSmall))) &&
      'size-limit',
    mild ?? 'other',
  ];
}
