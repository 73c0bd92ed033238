import { ERROR_CODES, type ListKind } from '#model';
import { Client } from '../client/client.js';
import { TimedOut, within } from '../client/deadline.js';
import { BoundReached, MalformedPage, hasCode, hasPage } from '../client/walker.js';
import type { Page, Walk } from '../client/walker.js';
import { ConnectionLost, HttpError, SessionExpired } from '../rpc/channel.js';
import { bug } from './bug.js';

const stopsWhen = (isEnd: (page: Page, walk: Walk) => boolean) =>
  class extends Client {
    protected override nextCursor(page: Page, walk: Walk) {
      const next = super.nextCursor(page, walk);
      return next !== undefined && isEnd(page, walk) ? undefined : next;
    }
  };

const swallows = (isHarmless: (error: unknown) => boolean) =>
  class extends Client {
    protected override async readPages(walk: Walk) {
      await super.readPages(walk).catch((error) => {
        if (walk.pages.length === 0 || !isHarmless(error)) throw error;
      });
    }
  };

const isRepeat = (last: Page, walk: Walk) =>
  hasPage({ ...walk, pages: walk.pages.slice(0, -1) }, last);

const total = ({ pages }: Walk, sizeOf: (page: Page) => number) =>
  pages.reduce((sum, page) => sum + sizeOf(page), 0);

/** Walks that end too soon, and say nothing. */
export const stopping = [
  bug(
    'reads one page',
    { id: 'catalog-incomplete/first-page-only', shownBy: 'two-pages', field: 'first page only' },
    stopsWhen(() => true),
  ),
  bug(
    'reads one page of resources',
    {
      id: 'catalog-incomplete/first-page-only',
      shownBy: 'two-pages.other-lists',
      field: 'first page only',
    },
    stopsWhen((_, { kind }) => kind === 'resources'),
  ),
  bug(
    'reads one page on a reload',
    {
      id: 'catalog-incomplete/first-page-on-refresh',
      shownBy: 'two-pages.refresh',
      field: 'first page only',
    },
    class extends Client {
      protected override nextCursor(page: Page, walk: Walk) {
        return this.catalogs.has(walk.kind) ? undefined : super.nextCursor(page, walk);
      }
    },
  ),
  bug(
    'reads one page after list_changed, and all on a refresh',
    {
      id: 'catalog-incomplete/first-page-on-refresh',
      shownBy: 'page-added',
      field: 'first page only',
    },
    class extends Client {
      private readonly toldAt = new Map<ListKind, number>();
      protected override onListChanged(kind: ListKind) {
        super.onListChanged(kind);
        this.toldAt.set(kind, this.invalidations[kind]);
      }
      protected override nextCursor(page: Page, walk: Walk) {
        const wasTold = this.catalogs.has(walk.kind) && this.toldAt.get(walk.kind) === walk.asOf;
        return wasTold ? undefined : super.nextCursor(page, walk);
      }
    },
  ),
  bug(
    'tests the cursor for truth',
    {
      id: 'catalog-incomplete/empty-cursor',
      shownBy: 'empty-cursor',
      field: 'stops on empty cursor',
    },
    stopsWhen(({ next }) => !next),
  ),
  bug(
    'takes "null" and "0" for the end',
    { id: 'catalog-incomplete/odd-cursor', shownBy: 'false-looking-cursors' },
    stopsWhen(({ next }) => next === 'null' || next === '0'),
  ),
  bug(
    'takes a blank cursor for the end',
    { id: 'catalog-incomplete/odd-cursor', shownBy: 'blank-cursors' },
    stopsWhen(({ next }) => /^\s+$/.test(next as string)),
  ),
  bug(
    'stops when the cursor repeats',
    {
      id: 'catalog-incomplete/repeated-cursor',
      shownBy: 'constant-cursor',
      field: 'repeated cursor',
    },
    stopsWhen(({ next, cursor }) => next === cursor),
  ),
  bug(
    'stops at two equal empty pages',
    {
      id: 'catalog-incomplete/repeated-cursor',
      shownBy: 'identical-empty-pages',
      field: 'repeated cursor',
    },
    stopsWhen(({ next, cursor }, { pages }) => {
      return next === cursor && pages.slice(-2).every(({ items }) => items.length === 0);
    }),
  ),
  bug(
    'stops at an empty page',
    { id: 'catalog-incomplete/empty-page', shownBy: 'empty-middle-page' },
    stopsWhen(({ items }) => items.length === 0),
  ),
  bug(
    'stops at a page shorter than the first',
    { id: 'catalog-incomplete/short-page', shownBy: 'shrinking-pages' },
    stopsWhen(({ items }, { pages }) => items.length > 0 && items.length < pages[0]!.items.length),
  ),
  bug(
    'cuts at 50 pages',
    {
      id: 'catalog-incomplete/size-limit',
      shownBy: 'many-pages',
      field: 'page cap',
      corpusOnly: true,
    },
    stopsWhen((_, { pages }) => pages.length >= 50),
  ),
  bug(
    'cuts at 1,000 pages',
    {
      id: 'catalog-incomplete/size-limit',
      shownBy: 'thousand-pages',
      field: 'page cap',
      corpusOnly: true,
    },
    stopsWhen((_, { pages }) => pages.length >= 1000),
  ),
  bug(
    'cuts at 500 items',
    {
      id: 'catalog-incomplete/size-limit',
      shownBy: 'thousand-pages',
      field: 'page cap',
      corpusOnly: true,
    },
    stopsWhen((_, walk) => total(walk, ({ items }) => items.length) >= 500),
  ),
  bug(
    'cuts at 512 KiB',
    {
      id: 'catalog-incomplete/size-limit',
      shownBy: 'megabyte-catalog',
      field: 'page cap',
      corpusOnly: true,
    },
    class extends Client {
      private readonly bytes = new WeakMap<Walk, number>();
      protected override nextCursor(page: Page, walk: Walk) {
        const bytes = (this.bytes.get(walk) ?? 0) + JSON.stringify(page.items).length;
        this.bytes.set(walk, bytes);
        return bytes > 512 * 1024 ? undefined : super.nextCursor(page, walk);
      }
    },
  ),
  bug(
    'resolves at its bound',
    {
      id: 'catalog-incomplete/endless',
      shownBy: 'endless-pages',
      field: 'unbounded walk',
      corpusOnly: true,
    },
    swallows((error) => error instanceof BoundReached),
  ),
  bug(
    'swallows an error on a later page',
    { id: 'catalog-incomplete/failed-page', shownBy: 'page-always-fails', field: 'failed page' },
    swallows((error) => hasCode(error, ERROR_CODES.internal)),
  ),
  bug(
    'swallows an HTTP error on a later page',
    {
      id: 'catalog-incomplete/failed-page',
      shownBy: 'status-503',
      field: 'failed page',
      route: { wire: 'http' },
    },
    swallows((error) => error instanceof HttpError),
  ),
  bug(
    'takes a malformed page for the end',
    { id: 'catalog-incomplete/malformed-page', shownBy: 'malformed-page' },
    swallows((error) => error instanceof MalformedPage),
  ),
  bug(
    'takes a cursor of another type for the end',
    { id: 'catalog-incomplete/malformed-page', shownBy: 'number-cursor' },
    class extends Client {
      protected override nextCursor({ next }: Page) {
        return typeof next === 'string' ? next : undefined;
      }
    },
  ),
  bug(
    'takes a time-out for the end',
    {
      id: 'catalog-incomplete/unanswered-page',
      shownBy: 'page-never-answers',
      field: 'failed page',
    },
    class extends swallows((error) => error instanceof TimedOut) {
      protected override requestPage(walk: Walk, cursor: unknown) {
        return within(100, super.requestPage(walk, cursor));
      }
    },
  ),
  bug(
    'takes a lost connection for the end',
    { id: 'catalog-incomplete/closed', shownBy: 'connection-closes' },
    swallows((error) => error instanceof ConnectionLost),
  ),
  bug(
    'takes an expired session for the end',
    {
      id: 'catalog-incomplete/closed',
      shownBy: 'session-expires',
      field: 'session expiry',
      route: { wire: 'http' },
    },
    swallows((error) => error instanceof SessionExpired),
  ),
  bug(
    'takes an expired cursor for the end',
    { id: 'catalog-incomplete/expired-cursor', shownBy: 'expired-cursor' },
    swallows((error) => hasCode(error, ERROR_CODES.invalidParams)),
  ),
  bug(
    'stops quietly at a page that it has seen',
    {
      id: 'catalog-incomplete/cycle-unreported',
      shownBy: 'cyclic-cursors',
      field: 'repeated cursor',
      corpusOnly: true,
    },
    stopsWhen(isRepeat),
  ),
  bug(
    'drops the pages of a cycle',
    {
      id: 'catalog-incomplete/cycle',
      shownBy: 'cyclic-cursors',
      field: 'repeated cursor',
      corpusOnly: true,
    },
    class extends Client {
      protected override nextCursor(page: Page, walk: Walk) {
        if (!isRepeat(page, walk)) return super.nextCursor(page, walk);
        walk.pages.length = walk.pages.findIndex(({ cursor }) => cursor === page.cursor);
        return undefined;
      }
    },
  ),
];
