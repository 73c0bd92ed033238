import {
  jsonCopy,
  listingsOf,
  type ItemScript,
  type ListKind,
  type Listing,
  type Page,
  type PlacedListing,
  type Scenario,
} from '#model';
import { NAME_PREFIXES } from '../oddities.js';
import { MADE_UP, nameOf } from '../tools.js';
import { chunks, drop, triggersOf, type Edit } from './edits.js';

export const allListings = (scenario: Scenario): PlacedListing[] =>
  [scenario, ...(scenario.neighbours ?? [])].flatMap(listingsOf);
const pagesIn = (scenario: Scenario): Page[] =>
  allListings(scenario).flatMap(({ listing }) => listing.pages);
const isOurs = (item: ItemScript): boolean =>
  typeof item === 'string' ||
  (typeof item.description === 'string' && item.description.endsWith(MADE_UP));

function dropPages(listing: Listing, start: number, count: number): void {
  const { pages } = listing;
  const { next } = pages.at(-1) as Page;
  pages.splice(start, count);
  // The list still ends as it did: a cursor left on the new last page would make it a cycle.
  (pages.at(-1) as Page).next = next;
}

/** Keeps each trigger and hold on its page when pages before it go. */
function renumber(draft: Scenario, list: ListKind, start: number, count: number): void {
  const points = [
    ...triggersOf(draft),
    ...(draft.steps ?? []).flatMap((step) => ('page' in step ? { list: step.list, at: step } : [])),
  ];
  for (const { list: on = 'tools', at } of points) {
    if (on === list && at.page > start + 1) at.page = Math.max(start + 1, at.page - count);
  }
}

function* smallerListing(
  { list, listing: { pages } }: PlacedListing,
  number: number,
): Generator<Edit> {
  const own = (draft: Scenario): Listing => (allListings(draft)[number] as PlacedListing).listing;
  for (const [start, count] of pages.length > 1 ? chunks(pages.length) : []) {
    yield (draft) => dropPages(own(draft), start, count);
    yield (draft) => {
      dropPages(own(draft), start, count);
      renumber(draft, list, start, count);
    };
  }
  const total = pages.reduce((sum, page) => sum + page.items.length, 0);
  for (const [start, count] of chunks(total)) {
    yield (draft) => {
      let at = -1;
      for (const page of own(draft).pages)
        page.items = page.items.filter(() => ++at < start || at >= start + count);
    };
  }
  for (let index = 1; index < Math.min(pages.length, 8); index++) {
    yield (draft) => {
      const [first, second] = own(draft).pages.slice(index - 1) as [Page, Page];
      own(draft).pages.splice(index - 1, 2, {
        ...second,
        items: [...first.items, ...second.items],
      });
    };
  }
}

/** Edits that take out pages and items. */
export function* withFewerItems(scenario: Scenario): Generator<Edit> {
  const listings = allListings(scenario);
  const names = [...new Set(pagesIn(scenario).flatMap((page) => page.items.map(nameOf)))];
  // An item goes from every version at once, since a fault often needs it in both or in neither.
  for (const [start, count] of listings.length > 1 ? chunks(names.length) : []) {
    const gone = new Set(names.slice(start, start + count));
    yield (draft) => {
      for (const page of pagesIn(draft))
        page.items = page.items.filter((item) => !gone.has(nameOf(item)));
    };
  }
  for (const [number, placed] of listings.entries()) yield* smallerListing(placed, number);
}

/** Names made-up items `tool_a`, `tool_b` and so on, in the order in which they appear. */
function rename(draft: Scenario): void {
  const listings = allListings(draft);
  const items = pagesIn(draft).flatMap((page) => page.items);
  const fixed = new Set(items.filter((item) => typeof item !== 'string').map(nameOf));
  if (draft.handlers || draft.steps?.some((step) => 'tool' in step)) return;
  const names = new Map<string, string>();
  let used = 0;
  for (const { list, listing } of listings) {
    const newName = (old: string): string => {
      while (!names.has(old) && used < 26) {
        const name = `${NAME_PREFIXES[list]}_${String.fromCharCode(97 + used++)}`;
        if (!fixed.has(name)) names.set(old, name);
      }
      return names.get(old) ?? old;
    };
    for (const page of listing.pages) {
      page.items = page.items.map((item) =>
        typeof item === 'string' && !fixed.has(item) ? newName(item) : item,
      );
    }
  }
}

/** Edits that make cursors, definitions and names plain. */
export function* withPlainerPages(scenario: Scenario): Generator<Edit> {
  const pages = pagesIn(scenario);
  for (const key of ['next', 'ttlMs', 'cacheScope']) {
    yield (draft) => pagesIn(draft).forEach((page) => drop(page, key));
  }
  if (pages.length > 12 || pages.some((page) => page.items.length > 12)) return;
  for (const [number, { items }] of pages.entries()) {
    const own = (draft: Scenario): Page => pagesIn(draft)[number] as Page;
    yield (draft) => drop(own(draft), 'next');
    for (const [index, item] of items.entries()) {
      if (typeof item !== 'string' && isOurs(item))
        yield (draft) => (own(draft).items[index] = nameOf(item));
    }
  }
  if (pages.reduce((sum, page) => sum + page.items.length, 0) <= 20) yield rename;
}

/**
 * The scenario with an item on each empty page, if it is small enough for that to help. An empty
 * page that a fault does not need would pass for its cause.
 */
export function withoutEmptyPages(scenario: Scenario): Scenario | undefined {
  const draft = jsonCopy(scenario) as Scenario;
  const pages = pagesIn(draft);
  const empty = pages.filter((page) => page.items.length === 0);
  const total = pages.reduce((sum, page) => sum + Math.max(1, page.items.length), 0);
  if (empty.length === 0 || pages.length === 1 || total > 3) return undefined;
  empty.forEach((page, index) => page.items.push(`filler_${index}`));
  rename(draft);
  return draft;
}
