// Twins with other cursors and pages.
import {
  isOddCursor,
  jsonCopy,
  type ItemScript,
  type Listing,
  type Page,
  type Scenario,
} from '#model';
import { drop, triggersOf, type Edit } from '../shrink/edits.js';
import { allListings } from '../shrink/listings.js';
import { nameOf } from '../tools.js';

const LONGEST_TEXT = 200;

/** `version` is 0 for the first listing of each list. */
const inListings =
  (edit: (listing: Listing, tool: string | undefined, version: number) => void) =>
  (_scenario: Scenario, tool: string | undefined): Edit[] => [
    (draft) => {
      const counts = new Map<string, number>();
      for (const { list, listing } of allListings(draft)) {
        counts.set(list, (counts.get(list) ?? -1) + 1);
        edit(listing, tool, counts.get(list) ?? 0);
      }
      // A trigger on a page that is gone moves to the last one.
      const last = Math.max(
        ...allListings(draft).map(({ listing }) =>
          listing.endless ? Infinity : listing.pages.length,
        ),
      );
      const holds = (draft.steps ?? []).filter((step) => 'page' in step);
      for (const at of [...triggersOf(draft).map((trigger) => trigger.at), ...holds])
        at.page = Math.min(at.page, last);
    },
  ];

/** Equal cursors stay equal and distinct ones distinct, across versions and lists too. */
const replacingCursors = (isOdd: (cursor: unknown) => boolean) => (): Edit[] => [
  (draft) => {
    const plain = new Map<string, string>();
    for (const { pages } of allListings(draft).map(({ listing }) => listing)) {
      for (const page of pages) {
        if (page.next === undefined || !isOdd(page.next)) continue;
        const key = JSON.stringify(page.next);
        if (!plain.has(key)) plain.set(key, `plain-${plain.size + 2}`);
        const isEnd = typeof page.next !== 'string' && page === pages.at(-1);
        page.next = isEnd ? undefined : plain.get(key);
      }
    }
  },
];

function distinctCursors({ pages }: Listing): void {
  const cursors = pages.map(({ next }) => next);
  for (const [index, page] of pages.slice(0, -1).entries()) {
    if (cursors.indexOf(page.next) < index) drop(page, 'next');
  }
}

function addEnd(listing: Listing): void {
  if (listing.endless) listing.pages.push({ items: ['last_item'] });
  drop(listing, 'endless');
  if (typeof listing.pages.at(-1)?.next === 'string') drop(listing.pages.at(-1), 'next');
}

function fill(pages: Page[], size: number): void {
  for (const [index, { items }] of pages.entries()) {
    while (items.length < size) items.push(`filler_${index + 1}_${items.length + 1}`);
  }
}

function evenOut({ pages }: Listing): void {
  const linked = pages.slice(0, -1);
  fill(
    linked,
    linked.reduce((most, { items }) => Math.max(most, items.length), 0),
  );
}

function shortened(item: ItemScript): ItemScript {
  if (typeof item === 'string' || typeof item.description !== 'string') return item;
  return { ...item, description: item.description.slice(0, LONGEST_TEXT) };
}

/** The first and the last page with an item each. The tool stays on its side of the first cursor. */
function makeSmall(listing: Listing, tool: string | undefined, version: number): void {
  const { pages } = listing;
  const [first, last] = [pages[0], pages.at(-1)] as [Page, Page];
  if (pages.length > 2 || pages.reduce((sum, { items }) => sum + items.length, 0) > 3) {
    const [head, tail] =
      pages.length > 1
        ? [first.items, pages.slice(1).flatMap(({ items }) => items)]
        : [first.items.slice(0, 1), first.items.slice(1)];
    const one = (items: ItemScript[]): ItemScript[] => {
      const own = items.filter((item) => nameOf(item) === tool);
      return (own.length > 0 ? own : items).slice(0, 1);
    };
    // What is left of two versions must still differ.
    const rest = [...one(tail), ...(version > 0 ? [`of_version_${version + 1}`] : [])];
    listing.pages =
      pages.length > 1
        ? [
            { ...first, items: one(head) },
            { ...last, items: rest },
          ]
        : [{ ...first, items: [...one(head), ...rest] }];
  }
  for (const page of listing.pages) page.items = page.items.map(shortened);
}

function joinPages(listing: Listing): void {
  const { pages } = listing;
  if (pages.length > 1)
    listing.pages = [{ ...pages.at(-1), items: pages.flatMap(({ items }) => items) }];
}

function leaveAlone({ pages }: Listing, tool: string | undefined): void {
  if (tool === undefined || !pages.some(({ items }) => items.some((item) => nameOf(item) === tool)))
    return;
  for (const page of pages) page.items = page.items.filter((item) => nameOf(item) === tool);
}

export const WITHOUT_IN_LAYOUT = {
  'empty-cursor': replacingCursors((cursor) => cursor === ''),
  'malformed-cursor': replacingCursors((cursor) => typeof cursor !== 'string'),
  'odd-cursor': replacingCursors(isOddCursor),
  'repeated-cursor': inListings(distinctCursors),
  'no-end': inListings(addEnd),
  'empty-page': inListings(({ pages }) => fill(pages, 1)),
  'short-page': inListings(evenOut),
  size: inListings(makeSmall),
  pages: inListings(joinPages),
  company: inListings(leaveAlone),
};

/** The scenario with at least `size` items on each page of a list that never ends. */
export function withFullPages(scenario: Scenario, size: number): Scenario {
  const draft = jsonCopy(scenario) as Scenario;
  for (const { listing } of allListings(draft)) {
    if (typeof listing.pages.at(-1)?.next === 'string') fill(listing.pages, size);
  }
  return draft;
}
