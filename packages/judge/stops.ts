import type { CauseOf, FailureReason } from '#model';
import { versionsIn } from './excuses.js';
import { pagesOf, type Fetch, type ListLog } from './list-log.js';
import type { CaseRecord } from './record.js';
import { declaresDialect, hasOddName, isOddCursor, schemaIds } from './traits.js';
import { quote, type Causes } from './verdict.js';

const BY_FAILURE: Record<FailureReason, CauseOf<'catalog-incomplete'>> = {
  error: 'failed-page',
  'http-status': 'failed-page',
  malformed: 'malformed-page',
  silence: 'unanswered-page',
  close: 'closed',
  reconnect: 'closed',
  'drop-stream': 'closed',
  'expire-session': 'closed',
  'expire-cursors': 'expired-cursor',
  'unknown-cursor': 'altered-cursor',
};

/** Where a walk ended, in words. */
export function describeStop(walk: Fetch[]): string {
  const last = walk.at(-1);
  if (!last) return 'No page was requested.';
  if (!last.page)
    return `The request with ${last.cursor === undefined ? 'no cursor' : `cursor ${quote(last.cursor)}`} got no page.`;
  return `The walk stopped after page ${last.page.index + 1}, whose nextCursor is ${quote(last.page.next)}.`;
}

/** Why a walk may have ended silently before its last page. */
export function whyItStopped(log: ListLog, walk: Fetch[]): Causes<'catalog-incomplete'> {
  const last = walk.at(-1);
  if (!last) return ['never-asked'];
  if (!last.page) return [last.failure ? BY_FAILURE[last.failure] : 'unanswered-page'];
  const { index, items, next } = last.page;
  const version = log.version(last.page.version);
  const before = pagesOf(walk).slice(0, -1);
  const everWentOn = log.fetches.some((fetch) => fetch.cursor !== undefined && !fetch.single);
  const isRepeat = before.some((page) => page.next === next);
  return [
    index === 0 && !everWentOn && 'first-page-only',
    index === 0 && walk[0] !== log.fetches[0] && 'first-page-on-refresh',
    next === '' && 'empty-cursor',
    before.some((page) => page.items.length > items.length) && 'short-page',
    items.length === 0 && 'empty-page',
    isRepeat && 'repeated-cursor',
    typeof next !== 'string' && 'malformed-page',
    version.endless && 'endless',
    version.isLarge && 'size-limit',
    isOddCursor(next) && 'odd-cursor',
    version.cycles && 'cycle',
    'other',
  ];
}

/** Why a client may have refused what these requests got. */
export function whyItRefused(
  record: CaseRecord,
  log: ListLog,
  fetches: Fetch[],
  mild?: CauseOf<'catalog-refused'>,
): Causes<'catalog-refused'> {
  const pages = pagesOf(fetches);
  const items = versionsIn(log, fetches).flatMap((version) => version.items);
  const ids = log.versions.flatMap((version) => version.items.flatMap(schemaIds));
  const others = record.logsOf(log.list).filter((other) => other !== log);
  if (fetches.some(({ failure }) => failure === 'unknown-cursor')) return ['altered-cursor'];
  return [
    pages.some(({ next }) => next !== undefined) && 'several-pages',
    pages.some(({ next }) => next === '') && 'empty-cursor',
    pages.some((page) => page.items.length === 0) && 'empty-page',
    items.some(({ identity }) => others.some((other) => other.servedByIdentity.has(identity))) &&
      'same-name',
    new Set(ids).size < ids.length && 'shared-id',
    items.some(declaresDialect) && 'dialect',
    items.some(hasOddName) && 'odd-name',
    // The causes above need proof from another case, so a defensible one may stand behind them.
    !mild && isOddCursor(pages.at(-1)?.next) && 'odd-cursor',
    mild ?? 'other',
  ];
}
