import { marked, paged, type JsonObject } from '#model';
import { MADE_UP } from '../tools.js';
import { costly, pages, template, type Script, type CaseTemplate } from './template.js';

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

export const LAYOUTS: CaseTemplate[] = [
  template('one-item', 'One page of one item.', pages('a')),
  template('one-page', 'Three items on one page.', pages('abc')),
  template('two-pages', 'Two pages of one item each.', pages('a', 'b')),
  template('uneven-pages', 'Pages of two, one and three items.', pages('ab', 'c', 'def')),
  template('shrinking-pages', 'Each page is shorter than the one before.', pages('abc', 'de', 'f')),
  template('empty-first-page', 'The first page has a cursor and no items.', pages('', 'a')),
  template(
    'empty-middle-page',
    'A page in the middle has a cursor and no items.',
    pages('a', '', 'b'),
  ),
  template('empty-last-page', 'The last page has no items.', pages('a', '')),
  template(
    'empty-pages-in-a-row',
    'Three empty pages come before the last item.',
    pages('a', '', '', '', 'b'),
  ),
  template('empty-catalog', 'The list is empty.', pages('')),
  template(
    'thirty-pages',
    'Thirty pages of two items: the most that every client should take.',
    many(60, 2),
  ),
  template('hundred-items', '101 items in pages of 50.', many(101, 50)),
  template('many-pages', '130 pages of one item.', many(130, 1)),
  template('thousand-pages', '1,030 pages of one item.', many(1030, 1), costly),
  template('huge-page', '1,100 items on one page.', many(1100, 1100), costly),
  template('large-page', 'One page of 100 kB.', wordy(2, 50_000, 2)),
  template('megabyte-catalog', '1.5 MB of definitions in six pages.', wordy(30, 50_000, 5), costly),
  template('megabytes-in-one-line', 'One message of 3 MB.', wordy(2, 1_500_000, 2), costly),
];
