import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { corpus } from '#cases';
import {
  UsageError,
  basisOf,
  headerParameters,
  digest,
  jsonCopy,
  jsonEqual,
  marked,
  markerIn,
  paged,
  parseScenario,
} from '#model';

const tools = { pages: [{ items: ['a'] }] };

describe('parseScenario', () => {
  const cyclic: any = { tools };
  cyclic.self = cyclic;

  test.each([
    [{ tools: { pages: [{ items: [], nxt: 'a' }] } }, 'tools.pages[0].nxt: unknown key'],
    [{ tools: { pages: [{}] } }, 'tools.pages[0].items: missing'],
    [
      { tools: { pages: [{ items: ['a', 5] }] } },
      'tools.pages[0].items[1]: expected a name or a definition',
    ],
    [
      { tools: { pages: [{ items: [[]] }] } },
      'tools.pages[0].items[0]: expected a name or a definition',
    ],
    [{ tools: [] }, 'tools.pages: missing'],
    [{ tools, steps: [{ do: 'lst' }] }, 'steps[0].do: '],
    [{ tools, handlers: { 'a b': 1 } }, 'handlers["a b"]: expected an object'],
    [{ pagewalk: 2, future: true }, 'format version 2 is newer than this release reads'],
    [
      { tools: { pages: [{ items: [], next: null }, { items: [] }] } },
      'tools.pages[0].next: null ends the list',
    ],
    [
      { tools, faults: [{ list: 'prompts', type: 'error', at: { page: 1 } }] },
      'faults[0]: the scenario has no prompts list',
    ],
    [
      { tools, faults: [{ type: 'error', at: { page: 2 } }] },
      'faults[0].at.page: no version of the list has a page 2',
    ],
    [
      { neighbours: [{ changes: [{ pages: [], at: { page: 1 } }] }] },
      'neighbours[0].changes[0]: the scenario has no tools list',
    ],
    [{ steps: [{ do: 'call' }] }, 'steps[0]: the scenario has no tools list'],
    [[], 'expected a JSON object'],
    [cyclic, 'nested deeper than 200 levels'],
  ])('names the place and the cause (%#)', (input, message) => {
    expect(() => parseScenario(input, 'my.json')).toThrow(UsageError);
    expect(() => parseScenario(input, 'my.json')).toThrow(message);
    expect(() => parseScenario(input, 'my.json')).toThrow(/^my\.json: /);
  });

  test('takes or refuses any JSON, and never fails in another way', () => {
    const key = fc.constantFrom(
      'tools',
      'pages',
      'items',
      'next',
      'steps',
      'do',
      'changes',
      'at',
      'page',
      'faults',
      'neighbours',
      'handlers',
      'authorizations',
      '__proto__',
      'constructor',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom(null, 1, 'list', 'change', tools),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      ),
    }));
    const parses = (input) => {
      try {
        expect(parseScenario(input)).toEqual(input);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    };
    fc.assert(fc.property(value, parses), { seed: 1, numRuns: 3000 });
  });

  test('the published JSON Schema takes the corpus and refuses a misspelt key', () => {
    const validate = new Ajv().compile(
      JSON.parse(readFileSync('dist/scenario.schema.json', 'utf8')),
    );
    expect(corpus().filter((named) => !validate(parseScenario(named.scenario())))).toEqual([]);
    expect(validate({ tools: { pages: [{ items: [], nxt: 'a' }] } })).toBe(false);
  });
});

test('paged lays out the usual shapes', () => {
  expect(paged(50, { size: 7 }).pages.map((page) => page.items.length)).toEqual([
    7, 7, 7, 7, 7, 7, 7, 1,
  ]);
  expect(paged(['a', 'b', 'c'], { cursors: [''] })).toEqual({
    pages: [{ items: ['a'], next: '' }, { items: ['b'] }, { items: ['c'] }],
  });
  expect(() => paged(2, { cursors: ['a', 'b'] })).toThrow('2 cursors need more than 2 pages');
  expect(() => paged(2, { size: 0 })).toThrow(/size/);
});

test('jsonCopy gives what JSON would carry, and jsonEqual agrees with digests', () => {
  const anything = fc.anything({
    withDate: true,
    withBoxedValues: true,
    withSparseArray: true,
    withMap: true,
    withNullPrototype: true,
  });
  fc.assert(
    fc.property(anything, (value) => {
      expect(jsonCopy([value])).toEqual(JSON.parse(JSON.stringify([value])));
    }),
    { seed: 1, numRuns: 1000 },
  );
  const small = fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom(1, [1], {}, null));
  fc.assert(
    fc.property(small, small, (a, b) => jsonEqual(a, b) === (digest(a) === digest(b))),
    { seed: 1, numRuns: 500 },
  );
});

test('marking is stable, and tells definitions apart', () => {
  const once = marked({ name: 'a', description: 'Text.' });
  expect(marked(once)).toEqual(once);
  expect(markerIn(`[host] ${once.description as string}`)).not.toBe(
    markerIn(marked({ name: 'b', description: 'Text.' }).description),
  );
});

test('a basis claims no more than its revision says', () => {
  expect(basisOf('catalog-incomplete/empty-cursor', '2025-11-25').level).toBe('should');
  expect(basisOf('catalog-incomplete/empty-cursor', '2026-07-28')).toEqual({
    level: 'must',
    source: '2026-07-28 server/utilities/pagination',
  });
  expect(basisOf('catalog-mixed/joined-walks', '2025-11-25')).toEqual({ level: 'policy' });
  expect(basisOf('catalog-stale/ignored-notification', '2026-07-28')).toEqual({
    level: 'policy',
  });
});

test('x-mcp-header in an example, or as the name of a property, is no annotation', () => {
  const properties = { 'x-mcp-header': { type: 'object', default: { 'x-mcp-header': 1 } } };
  expect(headerParameters({ inputSchema: { type: 'object', properties } })).toEqual([]);
  expect(headerParameters({ inputSchema: { items: { 'x-mcp-header': 'A' } } })).toBeUndefined();
});
