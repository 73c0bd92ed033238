import { MODERN, type Change, type Listing, type Step } from '#model';
import { LONG_TTL_MS } from '../oddities.js';
import { tool, type ToolKind } from '../tools.js';
import { described } from './layouts.js';
import {
  CALL,
  LIST,
  PEEK,
  REFRESH,
  RELEASE,
  WAIT,
  page,
  pages,
  template,
  toolsOnly,
  type Script,
  type CaseTemplate,
} from './template.js';

const change = (listing: Listing, extra: Partial<Change> = {}): Step => ({
  do: 'change',
  ...listing,
  ...extra,
});
const silently = { announce: false };
const modern = { needs: { since: MODERN } } as const;

const between = (before: Listing, after: Listing): Script => ({
  ...before,
  steps: [LIST, CALL, change(after), LIST, CALL, { do: 'call', probes: ['unlisted'] }],
});

const EDITS: [string, ToolKind, ToolKind][] = [
  ['retyped', 'integer', 'string'],
  ['narrowed', 'integer', 'narrow'],
  ['widened', 'integer', 'wide'],
  ['removed', 'integer', 'schemaless'],
  ['added', 'schemaless', 'integer'],
  ['edited-under-one-id', 'shared-id-integer', 'shared-id-string'],
];

const SHIFTS: [string, Listing][] = [
  ['insertion', pages('za', 'bc', 'd')],
  ['removal', pages('bc', 'd')],
  ['reordering', pages('dc', 'ba')],
  ['replacement', pages('wx', 'yz')],
];

function midWalk(
  what: string,
  after: Listing,
  cursors: Change['cursors'],
  announce: boolean,
): CaseTemplate {
  const server = {
    live: 'reads live',
    snapshot: 'keeps a snapshot',
    expire: 'expires its cursors',
  }[cursors ?? 'live'];
  return template(
    `mid-walk-${what}-${cursors}${announce ? '' : '-silent'}`,
    `Before page two: ${announce ? 'an announced' : 'a silent'} ${what}, on a server that ${server}.`,
    { ...pages('ab', 'cd'), changes: [{ ...after, cursors, announce, at: { page: 2 } }] },
  );
}

export const CHANGES: CaseTemplate[] = [
  template(
    'item-added',
    'An item is added between walks, and announced.',
    between(pages('a'), pages('ab')),
  ),
  template(
    'page-added',
    'A second page is added between walks, and announced.',
    between(pages('a'), pages('b', 'c')),
  ),
  template(
    'item-removed',
    'An item is removed between walks, and announced.',
    between(pages('ab'), pages('a')),
  ),
  template(
    'item-renamed',
    'An item is renamed between walks, and announced.',
    between(pages('ab'), pages('ac')),
  ),
  template(
    'items-reordered',
    'The items change pages between walks.',
    between(pages('ab', 'c'), pages('c', 'ba')),
  ),
  template(
    'item-edited',
    'A description changes between walks, under the same name.',
    between(pages([described('item_1', 'Before.')]), pages([described('item_1', 'After.')])),
  ),
  ...EDITS.map(([what, before, after]) =>
    template(
      `schema-${what}`,
      `An outputSchema is ${what.replaceAll('-', ' ')} between walks.`,
      between(pages([tool('tool_a', before)]), pages([tool('tool_a', after)])),
      toolsOnly,
    ),
  ),
  template(
    'call-after-notification',
    'A tool is called between a notification and the next list.',
    { ...pages('a'), steps: [LIST, change(pages('ab')), CALL] },
    toolsOnly,
  ),
  template(
    'silent-change-then-refresh',
    'Nothing announces a change; an explicit refresh must find it.',
    {
      ...pages('a'),
      steps: [LIST, change(pages('ab'), silently), REFRESH, LIST, CALL],
    },
  ),
  template('two-changes', 'Two announced changes, each followed by a list.', {
    ...pages('a'),
    steps: [LIST, change(pages('ab')), LIST, change(pages('bc')), LIST, CALL],
  }),
  ...SHIFTS.flatMap(([what, after]) =>
    [true, false].map((announce) => midWalk(what, after, 'live', announce)),
  ),
  ...(['snapshot', 'expire'] as const).flatMap((cursors) =>
    [true, false].map((announce) => midWalk('replacement', pages('wx', 'yz'), cursors, announce)),
  ),
  template(
    'changes-during-every-walk',
    'Twelve walks in a row each meet an announced change before page two.',
    {
      ...pages(['item_0a'], ['item_0b']),
      changes: Array.from({ length: 12 }, (_, index) => ({
        ...pages([`item_${index + 1}a`], [`item_${index + 1}b`]),
        at: { page: 2 },
      })),
    },
    toolsOnly,
  ),
  template(
    'notification-in-flight',
    'The list changes, and says so, while its only page is on the way.',
    {
      ...pages('a'),
      changes: [{ ...pages('ab'), at: { page: 1, inFlight: true } }],
    },
  ),
  template(
    'old-reply-after-new',
    'The reply to one walk is held until a newer walk has had its own.',
    {
      ...pages('a'),
      steps: [
        LIST,
        { do: 'hold', page: 1 },
        change(pages('ab')),
        LIST,
        change(pages('abc')),
        LIST,
        RELEASE,
        LIST,
        CALL,
      ],
    },
  ),
  template('notification-burst', 'Twenty notifications at once.', {
    ...pages('a'),
    steps: [LIST, change(pages('ab'), { announce: 20 }), WAIT, LIST],
  }),
  template('peek-mid-walk', 'The client is looked at while page two of a reload is held.', {
    ...pages('a', 'b'),
    steps: [LIST, { do: 'hold', page: 2 }, change(pages('c', 'd')), REFRESH, PEEK, RELEASE, LIST],
  }),
  template('failed-refresh', 'After a good walk, every reload fails at page two.', {
    ...pages('a'),
    faults: [{ type: 'error', at: { page: 2 }, times: 'always' }],
    steps: [LIST, change(pages('b', 'c')), WAIT, REFRESH, PEEK, LIST, CALL],
  }),
  template(
    'failed-refresh-with-edit',
    'A reload gets an edited tool on page one, and fails at page two.',
    {
      ...pages([tool('tool_a', 'integer')]),
      faults: [{ type: 'error', at: { page: 2 }, times: 'always' }],
      steps: [LIST, change(pages([tool('tool_a', 'string')], 'b')), WAIT, REFRESH, LIST, CALL],
    },
    toolsOnly,
  ),
  template('session-ends-between-walks', 'The session has ended when a reload begins.', {
    ...pages('a'),
    faults: [{ type: 'expire-session', at: { page: 1, step: 2 } }],
    steps: [LIST, change(pages('b')), LIST],
  }),
  template('change-after-failure', 'A reload fails once; a later change must still get through.', {
    ...pages('a'),
    faults: [{ type: 'error', at: { page: 1, step: 2 } }],
    steps: [LIST, change(pages('ab')), LIST, change(pages('abc')), LIST],
  }),
  template(
    'single-page-fetch',
    'After a whole walk, page two is fetched by itself.',
    { ...pages('a', 'b'), steps: [LIST, { do: 'page', page: 2 }, CALL] },
    toolsOnly,
  ),
  template(
    'ttl-runs-out',
    'A silent change, and then the end of ttlMs.',
    {
      ...pages(page('a', undefined, { ttlMs: 20 })),
      steps: [LIST, change(pages('ab'), silently), { do: 'wait', ms: 50 }, LIST],
    },
    modern,
  ),
  template(
    'ttl-while-in-use',
    'A silent change, and a list that is read more often than its ttlMs of 45 s.',
    {
      ...pages(page('a', undefined, { ttlMs: 45_000 })),
      steps: [
        LIST,
        change(pages('ab'), silently),
        { do: 'wait', ms: 25_000 },
        LIST,
        { do: 'wait', ms: 25_000 },
        LIST,
      ],
    },
    { needs: { since: MODERN, virtualClock: true } },
  ),
  template(
    'ttl-per-page',
    'Page two changes silently, and its ttlMs is shorter than that of page one.',
    {
      ...pages(page('a', undefined, { ttlMs: LONG_TTL_MS }), page('b', undefined, { ttlMs: 20 })),
      steps: [LIST, change(pages('a', 'c'), silently), { do: 'wait', ms: 50 }, LIST],
    },
    modern,
  ),
  template(
    'change-within-ttl',
    'An announced change, and a refresh after a silent one, within a long ttlMs.',
    {
      ...pages(page('a', undefined, { ttlMs: LONG_TTL_MS, cacheScope: 'public' })),
      steps: [
        LIST,
        change(pages(page('ab', undefined, { ttlMs: LONG_TTL_MS }))),
        LIST,
        change(pages('c'), silently),
        REFRESH,
        LIST,
      ],
    },
    modern,
  ),
];
