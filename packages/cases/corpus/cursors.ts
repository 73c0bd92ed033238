import { ODD_CURSORS } from '../oddities.js';
import { costly, page, pages, template, type CaseTemplate } from './template.js';

const LETTERS = 'abcdefgh';

const odd = Object.entries(ODD_CURSORS).map(([kind, cursors]) =>
  template(
    `${kind}-cursors`,
    `Legal cursors such as ${JSON.stringify(cursors[0]?.slice(0, 24))}.`,
    pages(...cursors.map((cursor, index) => page(LETTERS.charAt(index), cursor)), 'z'),
  ),
);

export const CURSORS: CaseTemplate[] = [
  template('empty-cursor', 'The cursor of page two is "".', pages(page('a', ''), 'b')),
  template(
    'empty-then-opaque-cursor',
    'The cursor "" and then a punctuated one.',
    pages(page('a', ''), page('b', 'opaque:/+=='), 'c'),
  ),
  ...odd,
  template(
    'constant-cursor',
    'Every page has the same cursor.',
    pages(page('a', 'c1'), page('b', 'c1'), 'c'),
  ),
  template(
    'repeated-cursor',
    'A cursor comes back after another, with more to come.',
    pages(page('a', 'c1'), page('b', 'c2'), page('c', 'c1'), 'd'),
  ),
  template(
    'identical-empty-pages',
    'Two empty pages with the same cursor, and then more.',
    pages(page('a', 'c1'), page('', 'c1'), page('', 'c1'), 'b'),
  ),
  template('null-cursor', 'The last page has nextCursor: null.', pages('a', page('b', null))),
  template('number-cursor', 'A nextCursor is the number 0.', pages(page('a', 0), 'b')),
  template('object-cursor', 'A nextCursor is an object.', pages(page('a', { offset: 1 }), 'b')),
  template('expired-cursor', 'The cursor of page two has expired, once.', {
    ...pages('a', 'b'),
    faults: [{ type: 'expire-cursors', at: { page: 2 } }],
  }),
  template('always-expired-cursor', 'The cursor of page two has expired, every time.', {
    ...pages('a', 'b'),
    faults: [{ type: 'expire-cursors', at: { page: 2 }, times: 'always' }],
  }),
  template(
    'self-pointing-cursor',
    'The second page leads to itself.',
    pages(page('a', 'c1'), page('b', 'c1')),
    costly,
  ),
  template(
    'cyclic-cursors',
    'Page three leads back to page two.',
    pages(page('a', 'c1'), page('b', 'c2'), page('c', 'c1')),
    costly,
  ),
  template(
    'empty-cursor-forever',
    'Every reply has the whole list and the cursor "".',
    pages(page('ab', '')),
    costly,
  ),
  template(
    'endless-pages',
    'New cursors and new items without end.',
    { ...pages('a'), endless: true },
    costly,
  ),
];
