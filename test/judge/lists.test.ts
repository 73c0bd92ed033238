import { describe, expect, test } from 'vitest';
import { itemOf } from '#model';
import { served, toolWith } from './scribe.js';

const many = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const next = (items, cursor) => ({ items, next: cursor });
const broken = toolWith('x', { inputSchema: { type: 'string' } });

/** The client reads this many pages, and lists these items. */
function stops(pages, read, items, options = {}) {
  const scribe = served(pages, options).ask('list');
  for (let page = 1; page <= read; page++) scribe.page(page);
  return items === undefined ? scribe.throws() : scribe.gives(items);
}

describe('catalog-incomplete', () => {
  test('a whole walk passes, and exercises the rules about lists', () => {
    const { violations, exercised } = served(['a', 'b']).lists('ab').verdict;
    expect(violations).toEqual([]);
    expect(exercised.toSorted()).toEqual([
      'catalog-duplicated',
      'catalog-incomplete',
      'catalog-phantom',
      'catalog-refused',
      'client-crashed',
      'client-hung',
      'cursor-altered',
    ]);
  });

  test.each([
    ['first-page-only other', ['a', 'b'], 1, 'a'],
    ['first-page-only empty-cursor other', [next('a', ''), 'b'], 1, 'a'],
    ['size-limit odd-cursor other', ['a', next('b', ' 0'), 'c'], 2, 'ab'],
    ['short-page empty-page size-limit other', ['a', '', 'c'], 2, 'a'],
    ['short-page size-limit other', ['ab', 'c', 'd'], 2, 'abc'],
    ['repeated-cursor size-limit other', [next('a', 'c1'), next('b', 'c1'), 'c'], 2, 'ab'],
    ['malformed-page size-limit other', ['a', next('b', 0), 'c'], 2, 'ab'],
    ['size-limit other', many(31).map((name) => [name]), 30, many(30)],
    ['size-limit other', many(3).map((name) => [name]), 2, many(2)],
    ['size-limit cycle other', ['a', 'b', next('c', 'p2')], 2, 'ab'],
    ['cycle-unreported', [next('a', 'c1'), next('b', 'c1')], 2, 'ab'],
    ['never-asked', ['a'], 0, ''],
    ['earlier-page other', ['a', 'b'], 2, 'b'],
    ['other', ['a', 'b'], 2, 'a'],
    ['odd-name other', [['__proto__', 'b']], 1, 'b'],
    ['bad-schema other', [['a', broken]], 1, ''],
    ['size-limit other', [many(61)], 1, many(60)],
  ])('leaves open: %s', (causes, pages, read, items) => {
    expect(stops(pages, read, items).seen).toEqual([`catalog-incomplete: ${causes}`]);
  });

  test('names what is missing and where the walk stopped', () => {
    expect(stops([next('a', ''), 'bcdef'], 1, 'a').verdict.violations[0]).toMatchObject({
      message:
        'The list of tools lacks b, c, d and 2 more, and the client reported no error. The walk stopped after page 1, whose nextCursor is "".',
      subject: { list: 'tools' },
    });
  });

  test('an endless list cannot be listed', () => {
    expect(stops(['a', 'b'], 2, 'ab', { endless: true }).seen).toEqual([
      'catalog-incomplete: endless other',
    ]);
  });

  test.each([
    ['error', 'failed-page'],
    ['http-status', 'failed-page'],
    ['malformed', 'malformed-page'],
    ['silence', 'unanswered-page'],
    ['close', 'closed'],
    ['reconnect', 'closed'],
    ['drop-stream', 'closed'],
    ['expire-session', 'closed'],
    ['expire-cursors', 'expired-cursor'],
  ])('after %s a part fails, and a throw, a retry or a restart passes', (reason, cause) => {
    const failed = () => served(['a', 'b']).ask('list').page(1).fail(reason);
    expect(failed().gives('a').seen).toEqual([`catalog-incomplete: ${cause}`]);
    expect(failed().throws().seen).toEqual([]);
    expect(failed().gives('a', { incomplete: true }).seen).toEqual([]);
    expect(failed().page(2).gives('ab').seen).toEqual([]);
    expect(failed().walk().gives('ab').seen).toEqual([]);
  });

  test('stopping before empty pages loses nothing', () => {
    expect(stops([next('a', ''), ''], 1, 'a').seen).toEqual([]);
  });

  test('a reload that reads one page is told from a client that never paginates', () => {
    const scribe = served(['a', 'b'])
      .lists('ab')
      .ask('list')
      .version(['c', 'd'])
      .page(1)
      .gives('c');
    expect(scribe.seen).toEqual(['catalog-incomplete: first-page-on-refresh other']);
  });

  test('a list is traced to the walk that gave it, not to a later one that failed', () => {
    const scribe = served(['a', 'b', 'c'])
      .page(1)
      .ask('list')
      .page(1)
      .page(2)
      .fail('error')
      .gives('a');
    expect(scribe.seen).toEqual(['catalog-incomplete: size-limit other']);
  });

  test('a cached wrong answer is one fault', () => {
    expect(
      stops(['a', 'b'], 1, 'a').fail('error', undefined).ask('list').gives('a').seen,
    ).toHaveLength(1);
  });

  test.each([
    ['a malformed tool', broken, '2025-11-25'],
    ['a mistyped field', toolWith('x', { title: 5 }), '2025-11-25'],
    ['mistyped annotations', toolWith('x', { annotations: 'none' }), '2025-11-25'],
    [
      'a boolean property',
      toolWith('x', { inputSchema: { type: 'object', properties: { a: true } } }),
      '2025-11-25',
    ],
    ['an array as output', toolWith('x', { outputSchema: { type: 'array' } }), '2025-11-25'],
    ['a task-only tool', toolWith('x', { execution: { taskSupport: 'required' } }), '2025-11-25'],
    [
      'draft-07',
      toolWith('x', {
        outputSchema: { type: 'object', $schema: 'http://json-schema.org/draft-07/schema#' },
      }),
      '2026-07-28',
    ],
    [
      '2020-12 before it was required',
      toolWith('x', {
        inputSchema: { type: 'object', $schema: 'https://json-schema.org/draft/2020-12/schema' },
      }),
      '2025-06-18',
    ],
    [
      'a header on a number',
      toolWith('x', {
        inputSchema: { type: 'object', properties: { a: { type: 'number', 'x-mcp-header': 'A' } } },
      }),
      '2026-07-28',
    ],
  ])('%s may be left out', (_, tool, revision) => {
    expect(stops([['a', tool]], 1, 'a', { revision }).seen).toEqual([]);
  });

  test.each([
    ['a boolean property', { inputSchema: { type: 'object', properties: { a: true } } }],
    ['an array as output', { outputSchema: { type: 'array' } }],
    [
      '2020-12',
      { inputSchema: { type: 'object', $schema: 'https://json-schema.org/draft/2020-12/schema' } },
    ],
  ])('%s is owed in 2026-07-28', (_, fields) => {
    expect(stops([['a', toolWith('x', fields)]], 1, 'a', { revision: '2026-07-28' }).seen).toEqual([
      'catalog-incomplete: other',
    ]);
  });

  test('a schema that cannot compile may be left out', () => {
    const tool = toolWith('x');
    const scribe = served([['a', tool]]).add({
      type: 'uncompilable',
      key: itemOf('tools', tool).key,
      schema: 'inputSchema',
    });
    expect(scribe.lists('a').seen).toEqual([]);
  });
});

describe('catalog-refused', () => {
  test.each([
    ['other', ['a'], 1],
    ['several-pages other', ['a', 'b'], 1],
    ['several-pages empty-cursor other', [next('a', ''), 'b'], 1],
    ['several-pages empty-page other', ['', 'b'], 1],
    ['several-pages odd-cursor other', [next('a', '%'), 'b'], 1],
    ['odd-name other', [['a.b']], 1],
    [
      'shared-id other',
      [
        ['x', 'y'].map((name) =>
          toolWith(name, { outputSchema: { type: 'object', $id: 'urn:a' } }),
        ),
      ],
      1,
    ],
    ['several-pages size-limit repeated-cursor', [next('a', 'c1'), next('b', 'c1'), 'c'], 2],
    ['size-limit', [many(61)], 1],
    ['size-limit', [[toolWith('x', { title: 'x'.repeat(66_000) })]], 1],
    ['size-limit other', [many(4)], 1],
    ['other', [many(3)], 1],
    [
      'dialect optional-dialect',
      [[toolWith('x', { inputSchema: { type: 'object', $schema: 'draft-07' } })]],
      1,
    ],
  ])('leaves open: %s', (causes, pages, read) => {
    expect(stops(pages, read, undefined).seen).toEqual([`catalog-refused: ${causes}`]);
  });

  test.each([
    ['a duplicate', ['a', 'a']],
    ['a cycle', [next('a', 'c1'), next('b', 'c1')]],
    ['a null cursor', ['a', next('b', null)]],
    ['a malformed tool', ['a', [broken]]],
  ])('%s may be refused', (_, pages) => {
    expect(stops(pages, 2, undefined).seen).toEqual([]);
  });

  test('so may an endless list, and a changed identity', () => {
    expect(stops(['a'], 1, undefined, { endless: true }).seen).toEqual([]);
    const changed = served(['a', 'b'])
      .ask('list')
      .page(1)
      .add({ type: 'identity-changed', server: 0 });
    expect(changed.page(2).throws().seen).toEqual([]);
  });

  test('an error that the client provoked excuses nothing', () => {
    const altered = served(['a', 'b']).ask('list').page(1).fail('unknown-cursor', 'P2').throws();
    expect(altered.seen).toEqual(['cursor-altered: normalised', 'catalog-refused: altered-cursor']);
    const asked = (declared) =>
      served(['a'])
        .ask('connect')
        .add({ type: 'unserved', server: 0, list: 'prompts', declared })
        .throws();
    expect(asked(false).seen).toEqual(['catalog-refused: undeclared-list other']);
    expect(asked(true).seen).toEqual(['catalog-refused: no-templates other']);
  });

  test('an old failure does not excuse a later clean walk, but does excuse a cached error', () => {
    const failed = () => served(['a']).ask('list').fail('error').throws().ask('list');
    expect(failed().walk().throws().seen).toEqual(['catalog-refused: after-earlier-walks other']);
    expect(failed().throws().seen).toEqual([]);
  });

  test('of two reloads at once, one may throw with a warning', () => {
    const twice = served(['a']).ask('list').lists('a');
    expect(twice.add({ type: 'answer', ask: 1, error: 'superseded' }).seen).toEqual([
      'catalog-refused: overlapping-walks',
    ]);
  });

  test('a lost connection excuses refusals until a page is sent again', () => {
    const lost = () => served(['a']).ask('list').fail('close').throws();
    expect(lost().ask('refresh').throws().seen).toEqual([]);
    expect(lost().lists('a').ask('refresh').throws().seen).toEqual([
      'catalog-refused: after-earlier-walks other',
    ]);
  });
});

describe('catalog-duplicated, catalog-phantom and definition-altered', () => {
  test('a name that was served twice is listed once', () => {
    expect(served(['ab', 'a']).lists('ab').seen).toEqual([]);
    expect(served(['ab', 'a']).lists('aba').seen).toEqual([
      'catalog-duplicated: served-twice other',
    ]);
  });

  test('a second walk and a cycle add nothing', () => {
    expect(served(['a']).lists('a').lists('aa').seen).toEqual([
      'catalog-duplicated: repeated-walk other',
    ]);
    const cycle = stops([next('a', 'c1'), next('b', 'c1')], 2, 'ab')
      .ask('list')
      .page(2)
      .gives('abb');
    expect(cycle.seen).toContain('catalog-duplicated: cycle other');
  });

  test('an entry that nobody served is a phantom', () => {
    expect(served(['a']).lists('az').seen).toEqual(['catalog-phantom: never-served']);
  });

  test('an entry is traced by its marker, else by its name', () => {
    const { marker } = itemOf('tools', 'a');
    expect(
      served(['ab']).lists([
        { name: 'x_a', identity: 'x_a', marker },
        { name: 'b', identity: 'b' },
      ]).seen,
    ).toEqual([]);
    expect(served(['a'], { list: 'resources' }).lists([{ name: 'a', identity: 'a' }]).seen).toEqual(
      [],
    );
  });

  test.each([
    ['an unmarked definition', { name: 'a', inputSchema: { type: 'object' } }],
    ['an odd name and no description', 'a.b'],
  ])('a renamed entry beside %s skips the case', (_, item) => {
    const { violations, skipped } = served([[item]]).lists([
      { name: 'a_b', identity: 'a_b' },
    ]).verdict;
    expect(violations).toEqual([]);
    expect(skipped).toMatch(/could not be traced/);
  });

  test('a schema must be the served one, in any order of keys', () => {
    const entry = (fields) => [{ name: 'a', identity: 'a', ...fields }, 'b'];
    const seen = (fields) => served(['ab']).lists(entry(fields)).seen;
    expect(
      seen({ inputSchema: { properties: { query: { type: 'string' } }, type: 'object' } }),
    ).toEqual([]);
    expect(seen({ inputSchema: { type: 'object' } })).toEqual(['definition-altered: input-schema']);
    expect(seen({ outputSchema: {} })).toEqual(['definition-altered: output-schema']);
    expect(seen({ outputSchema: itemOf('tools', 'b').definition.outputSchema })).toEqual([
      'definition-altered: other-definition',
    ]);
  });

  test('overlapping walks on a repeated cursor skip the case', () => {
    const pages = [next('a', 'c1'), next('b', 'c1'), 'c'];
    const overlapped = served(pages)
      .ask('list')
      .page(1)
      .page(1)
      .page(2)
      .page(3)
      .gives('ac').verdict;
    expect(overlapped).toMatchObject({
      violations: [],
      skipped: 'two walks overlapped on a repeated cursor',
    });
    const gaveUpTwice = stops(pages, 2, 'ab').ask('list').page(1).page(2).gives('ab').verdict;
    expect(gaveUpTwice.skipped).toBeUndefined();
  });
});

describe('cursor-altered and walk-unbounded', () => {
  test.each([
    [' a ', 'a', 'trimmed'],
    ['a+b/c', 'a%2Bb%2Fc', 'recoded'],
    ['a%2Fb', 'a/b', 'recoded'],
    ['a+b', 'a b', 'recoded'],
    ['007', 7, 'parsed'],
    ['007', '7', 'parsed'],
    ['{"a": 1}', '{"a":1}', 'parsed'],
    ['e\u0301', '\u00e9', 'normalised'],
    ['abcdef', 'abc', 'truncated'],
    ['abc', 'xyz', 'other'],
    [null, null, 'null-cursor'],
  ])('%j sent back as %j is %s', (issued, sent, cause) => {
    expect(
      served([next('a', issued), 'b'])
        .page(1)
        .fail('unknown-cursor', sent).seen,
    ).toEqual([`cursor-altered: ${cause}`]);
  });

  test("another server's cursor is foreign, and a mended malformed one is no fault", () => {
    const two = served(['a', 'b'])
      .version(['c', 'd'], { server: 1 })
      .page(1)
      .fail('unknown-cursor', 'p2', 1);
    expect(two.seen).toEqual(['cursor-altered: foreign']);
    expect(
      served([next('a', 2), 'b'])
        .page(1)
        .fail('unknown-cursor', '2').seen,
    ).toEqual([]);
  });

  test('the loop is named, and what follows the budget is not judged', () => {
    const over = (scribe) =>
      scribe
        .add({ type: 'over-budget', server: 0, list: 'tools', method: 'tools/list', budget: 9 })
        .gives('').seen;
    const repeat = (scribe, act) =>
      Array.from({ length: 25 }).reduce(act, scribe.ask('list').page(1));
    expect(over(repeat(served(['a', 'b'], { endless: true }), (s) => s.page(2)))).toEqual([
      'walk-unbounded: endless',
    ]);
    expect(over(repeat(served(['a', next('b', 'p2')]), (s) => s.page(2)))).toEqual([
      'walk-unbounded: cycle',
    ]);
    expect(over(repeat(served(['a', 'b']), (s) => s.fail('error')))).toEqual([
      'walk-unbounded: retries',
    ]);
    expect(over(repeat(served(['a', 'b']), (s) => s.page(1)))).toEqual([
      'walk-unbounded: restarts',
    ]);
  });

  test('only a list without an end puts the bound to the test', () => {
    expect(stops(['a'], 1, undefined, { endless: true }).verdict.exercised).toContain(
      'walk-unbounded',
    );
    expect(stops(['a', next('b', 'p2')], 1, undefined).verdict.exercised).not.toContain(
      'walk-unbounded',
    );
  });
});

describe('hosts with two servers', () => {
  const host = (second = ['a']) => served(['a']).version(second, { server: 1 }).ask('list').walk();

  test('equal names are two items', () => {
    expect(host().walk(1).gives(['a', 'a@1']).seen).toEqual([]);
    expect(
      host()
        .walk(1)
        .gives([
          { name: 'a', identity: 'a' },
          { name: 'a', identity: 'a' },
        ]).seen,
    ).toEqual([]);
    expect(host().walk(1).throws().seen).toEqual(['catalog-refused: same-name size-limit other']);
    expect(host().walk(1).gives('a').seen).toEqual(['catalog-incomplete: same-name other']);
  });

  test('a broken neighbour is reported, and takes nothing with it', () => {
    const failed = () => host(['b']).fail('error', undefined, 1);
    expect(failed().gives('a').seen).toEqual(['catalog-incomplete: server-left-out']);
    expect(failed().observing({ failedServers: false }).gives('a').seen).toEqual([
      'catalog-incomplete: upstream-left-out',
    ]);
    expect(failed().observing({ failedServers: false }).throws().seen).toEqual([]);
    expect(failed().gives('a', { incomplete: true }).seen).toEqual([]);
    expect(failed().throws().seen).toEqual(['catalog-refused: broken-neighbour']);
    expect(failed().gives('', { incomplete: true }).seen).toEqual([
      'catalog-incomplete: broken-neighbour other',
    ]);
  });

  test('a part of a broken server is still a part', () => {
    const scribe = host(['b', 'c']).page(1, { server: 1 }).fail('error', 's2-p2', 1);
    expect(scribe.gives(['a', 'b@1']).seen).toEqual(['catalog-incomplete: failed-page']);
  });
});

test('of two definitions with one name, a client may keep the one that it may leave out', () => {
  const flawed = toolWith('a', { inputSchema: { type: 'string' } });
  expect(served([[flawed, 'a', 'b']]).lists('b').seen).toEqual([]);
  expect(served([[flawed, 'a', 'b']]).lists('').seen).toHaveLength(1);
});

test('"no such method" on the first page may be read as an empty list', () => {
  const failing = (code) => {
    const scribe = served(['a']).ask('list').fail('error', undefined);
    Object.assign(scribe.history.at(-1)!, { code });
    return scribe.gives('').seen;
  };
  expect([failing(-32601), failing(-32603)]).toEqual([[], ['catalog-incomplete: failed-page']]);
});
