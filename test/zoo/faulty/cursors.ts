import type { ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Page, Walk } from '../client/walker.js';
import { bug } from './bug.js';

const sends = (alter: (cursor: string) => unknown) =>
  class extends Client {
    protected override requestPage(walk: Walk, cursor: unknown) {
      return super.requestPage(walk, typeof cursor === 'string' ? alter(cursor) : cursor);
    }
  };

function parsedIfNumeric(cursor: string) {
  return /^[\d.e+-]+$/.test(cursor) && !Number.isNaN(Number(cursor)) ? Number(cursor) : cursor;
}

/** Cursors that do not come back as they were given, and walks without a bound. */
export const cursors = [
  bug(
    'sends null back',
    { id: 'cursor-altered/null-cursor', shownBy: 'null-cursor', field: 'null cursor' },
    class extends Client {
      protected override nextCursor(page: Page, walk: Walk) {
        return page.next === null ? null : super.nextCursor(page, walk);
      }
    },
  ),
  bug(
    'trims the cursor',
    { id: 'cursor-altered/trimmed', shownBy: 'blank-cursors' },
    sends((cursor) => cursor.trim()),
  ),
  bug(
    'URL-encodes the cursor',
    { id: 'cursor-altered/recoded', shownBy: 'empty-then-opaque-cursor' },
    sends((cursor) => encodeURIComponent(Buffer.from(cursor).toString())),
  ),
  bug(
    'reads the cursor as a query string',
    { id: 'cursor-altered/recoded', shownBy: 'empty-then-opaque-cursor' },
    sends((cursor) => new URLSearchParams(`cursor=${cursor.replaceAll('&', '%26')}`).get('cursor')),
  ),
  bug(
    'reads the cursor as a number',
    { id: 'cursor-altered/parsed', shownBy: 'numeric-cursors' },
    sends(parsedIfNumeric),
  ),
  bug(
    'lowers the case of the cursor',
    { id: 'cursor-altered/normalised', shownBy: 'cased-cursors' },
    sends((cursor) => cursor.toLowerCase()),
  ),
  bug(
    'composes the Unicode of the cursor',
    { id: 'cursor-altered/normalised', shownBy: 'non-ascii-cursors' },
    sends((cursor) => cursor.normalize('NFC')),
  ),
  bug(
    'keeps 255 characters of the cursor',
    { id: 'cursor-altered/truncated', shownBy: 'long-cursors' },
    sends((cursor) => cursor.slice(0, 255)),
  ),
  bug(
    'escapes slashes in the cursor',
    { id: 'cursor-altered/other', shownBy: 'empty-then-opaque-cursor' },
    sends((cursor) => cursor.replaceAll('/', '\\/')),
  ),
  bug(
    'starts a list with the last cursor of another',
    { id: 'cursor-altered/foreign', shownBy: 'two-pages.other-lists' },
    class extends Client {
      private last: { kind: ListKind; cursor: unknown } | undefined;
      protected override requestPage(walk: Walk, given: unknown) {
        const cursor = this.last && this.last.kind !== walk.kind ? this.last.cursor : given;
        this.last = { kind: walk.kind, cursor: given };
        return super.requestPage(walk, cursor);
      }
    },
  ),
  bug(
    'has no bound',
    {
      id: 'walk-unbounded/endless',
      shownBy: 'endless-pages',
      field: 'unbounded walk',
      corpusOnly: true,
    },
    class extends Client {
      protected override maxRequests = Infinity;
    },
  ),
  bug(
    'bounds only new cursors',
    {
      id: 'walk-unbounded/cycle',
      shownBy: 'cyclic-cursors',
      field: 'loops on empty cursor',
      corpusOnly: true,
    },
    class extends Client {
      protected override fetchPage(walk: Walk, cursor: unknown) {
        if (walk.pages.some((page) => page.cursor === cursor)) walk.spent.requests--;
        return super.fetchPage(walk, cursor);
      }
    },
  ),
  bug(
    'retries a page without limit',
    { id: 'walk-unbounded/retries', shownBy: 'page-always-fails', field: 'failed page' },
    class extends Client {
      protected override async requestPage(walk: Walk, cursor: unknown) {
        for (;;) {
          try {
            return await super.requestPage(walk, cursor);
          } catch (error) {
            if (walk.session.lost) throw error;
          }
        }
      }
    },
  ),
  bug(
    'relays pages but drops the incoming cursor',
    { id: 'walk-unbounded/restarts', shownBy: 'two-pages', field: 'gateway cursor' },
    class extends sends(() => undefined) {
      protected override nextCursor(page: Page, walk: Walk) {
        // The bound belongs to the caller behind the relay, who is not under test.
        walk.spent.requests = 0;
        return super.nextCursor(page, walk);
      }
    },
  ),
];
