import { ODD_CURSORS } from '../oddities.js';
import { page, pages, story, type Story } from './story.js';

const LETTERS = 'abcdefgh';

const odd = Object.entries(ODD_CURSORS).map(([kind, cursors]) =>
  story(
    `${kind}-cursors`,
    `Legal cursors such as ${JSON.stringify(cursors[0]?.slice(0, 24))}.`,
    pages(...cursors.map((cursor, index) => page(LETTERS.charAt(index), cursor)), 'z'),
  ),
);

const unending = { costly: true } as const;

export const CURSORS: Story[] = [
  story('empty-cursor', 'The cursor of page two is "".', pages(page('a', ''), 'b')),
  story(
    'empty-then-opaque-cursor',
    'The cursor "" and then a punctuated one.',
    pages(page('a', ''), page('b', 'opaque:/+=='), 'c'),
  ),
  ...odd,
  story(
    'constant-cursor',
    'Every page has the same cursor.',
    pages(page('a', 'c1'), page('b', 'c1'), 'c'),
  ),
  story(
    'repeated-cursor',
    'A cursor comes back after another, with more to come.',
    pages(page('a', 'c1'), page('b', 'c2'), page('c', 'c1'), 'd'),
  ),
  story(
    'identical-empty-pages',
    'Two empty pages with the same cursor, and then more.',
    pages(page('a', 'c1'), page('', 'c1'), page('', 'c1'), 'b'),
  ),
  story('null-cursor', 'The last page has nextCursor: null.', pages('a', page('b', null))),
  story('number-cursor', 'A nextCursor is the number 0.', pages(page('a', 0), 'b')),
  story('object-cursor', 'A nextCursor is an object.', pages(page('a', { offset: 1 }), 'b')),
  story('expired-cursor', 'The cursor of page two has expired, once.', {
    ...pages('a', 'b'),
    faults: [{ type: 'expire-cursors', at: { page: 2 } }],
  }),
  story('always-expired-cursor', 'The cursor of page two has expired, every time.', {
    ...pages('a', 'b'),
    faults: [{ type: 'expire-cursors', at: { page: 2 }, times: 'always' }],
  }),
  story(
    'self-pointing-cursor',
    'The second page leads to itself.',
    pages(page('a', 'c1'), page('b', 'c1')),
    unending,
  ),
  story(
    'cyclic-cursors',
    'Page three leads back to page two.',
    pages(page('a', 'c1'), page('b', 'c2'), page('c', 'c1')),
    unending,
  ),
  story(
    'empty-cursor-forever',
    'Every reply has the whole list and the cursor "".',
    pages(page('ab', '')),
    unending,
  ),
  story(
    'endless-pages',
    'New cursors and new items without end.',
    { ...pages('a'), endless: true },
    unending,
  ),
];
