import { marked, paged, type JsonObject } from '#model';
import { MADE_UP } from '../tools.js';
import { pages, story, type Script, type Story } from './story.js';

const many = (count: number, size: number) => (): Script => paged(count, { size, prefix: 'item' });

/** A definition that fits each of the four lists. */
export function described(name: string, text: string): JsonObject {
  const uri = `pagewalk://items/${name}`;
  const fields = { name, uri, uriTemplate: `${uri}/{id}`, inputSchema: { type: 'object' } };
  return marked({ ...fields, description: `${text} ${MADE_UP}` });
}

const wordy = (count: number, bytes: number, size: number) => (): Script =>
  paged(
    Array.from({ length: count }, (_, index) =>
      described(`item_${index + 1}`, 'word '.repeat(bytes / 5)),
    ),
    { size },
  );

export const LAYOUTS: Story[] = [
  story('one-item', 'One page of one item.', pages('a')),
  story('one-page', 'Three items on one page.', pages('abc')),
  story('two-pages', 'Two pages of one item each.', pages('a', 'b')),
  story('uneven-pages', 'Pages of two, one and three items.', pages('ab', 'c', 'def')),
  story('shrinking-pages', 'Each page is shorter than the one before.', pages('abc', 'de', 'f')),
  story('empty-first-page', 'The first page has a cursor and no items.', pages('', 'a')),
  story(
    'empty-middle-page',
    'A page in the middle has a cursor and no items.',
    pages('a', '', 'b'),
  ),
  story('empty-last-page', 'The last page has no items.', pages('a', '')),
  story(
    'empty-pages-in-a-row',
    'Three empty pages come before the last item.',
    pages('a', '', '', '', 'b'),
  ),
  story('empty-catalog', 'The list is empty.', pages('')),
  story(
    'thirty-pages',
    'Thirty pages of two items: the most that every client should take.',
    many(60, 2),
  ),
  story('hundred-items', '101 items in pages of 50.', many(101, 50)),
  story('many-pages', '130 pages of one item.', many(130, 1)),
  story('thousand-pages', '1,030 pages of one item.', many(1030, 1), { costly: true }),
  story('huge-page', '1,100 items on one page.', many(1100, 1100), { costly: true }),
  story('large-page', 'One page of 100 kB.', wordy(2, 50_000, 2)),
  story('megabyte-catalog', '1.5 MB of definitions in six pages.', wordy(30, 50_000, 5), {
    costly: true,
  }),
  story('megabytes-in-one-line', 'One message of 3 MB.', wordy(2, 1_500_000, 2), { costly: true }),
];
