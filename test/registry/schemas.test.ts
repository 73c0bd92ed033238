import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { names, outcome, tool, valueOf } from './harness.js';
import { scripted } from './scripted.js';

const range = (length: number) => Array.from({ length }, (_, index) => index);
const fields = (count: number, make: (index: number) => unknown) =>
  Object.fromEntries(range(count).map((index) => [`p${index}`, make(index)]));
const draft07 = { $schema: 'http://json-schema.org/draft-07/schema#' };

/** Tells of each value whether the registry accepts it as a result. */
async function judge(schema: unknown, root: object = {}) {
  const { registry, server } = await scripted([tool('t', { ...root, ...valueOf(schema) })]);
  return async (value: unknown) => {
    server.call = () => ({ content: [], structuredContent: { value } });
    const problem = await registry.call('t').then(() => undefined, String);
    if (problem !== undefined) expect(problem).toMatch(/breaks its outputSchema/);
    return problem === undefined;
  };
}

describe('an inputSchema as generators write it', () => {
  test.each([
    ['nullable beside anyOf', valueOf({ nullable: true, anyOf: [{ type: 'string' }] })],
    ['exclusiveMinimum: true', valueOf({ minimum: 0, exclusiveMinimum: true })],
    ['(?P<y>…)', valueOf({ pattern: '(?P<y>\\d+)' })],
    ['(?i)', valueOf({ pattern: '(?i)abc' })],
    ['\\A and \\Z', valueOf({ pattern: '\\Aabc\\Z' })],
    ['a POSIX class', valueOf({ pattern: '^[[:alpha:]]+$' })],
    ['\\p beside a needless escape', valueOf({ pattern: '^[\\p{L}\\_]+$' })],
    ['{,3}', valueOf({ pattern: '^\\w{,3}$' })],
    ['tuple items', valueOf({ items: [{ type: 'string' }] })],
    ['draft-04', { $schema: 'http://json-schema.org/draft-04/schema#' }],
    ['required: true', valueOf({ required: true })],
    ['description: null', valueOf({ description: null })],
    ['a string for examples', valueOf({ examples: 'abc' })],
    ['an empty enum', valueOf({ enum: [] })],
    ['a type of another language', valueOf({ type: 'str' })],
    ['a reference to OpenAPI components', valueOf({ $ref: '#/components/schemas/A' })],
    ['endless recursion', { allOf: [{ $ref: '#' }] }],
    ['more than 1 MiB', { description: 'x'.repeat(2 ** 20) }],
  ])('%s: the tool is listed, and its arguments are left to the server', async (_, schema) => {
    const { registry, server } = await scripted([tool('t', undefined, schema)]);
    expect(names(await registry.list())).toEqual(['t']);
    await registry.call('t', { value: 'abc' });
    expect(server.count('tools/call')).toBe(1);
  });

  test('arguments may be nested as deep as the SDK takes them', async () => {
    const { registry } = await scripted([tool('t')]);
    const deep = range(1000).reduce<object>((value) => ({ value }), {});
    expect(await outcome(registry.call('t', { deep }))).toBe('accepted');
  });
});

test.each([
  { description: null },
  { examples: 'a' },
  { required: ['a', 'a'] },
  { title: 7 },
  { anyOf: [{ nullable: true }, {}] },
])('an outputSchema with %j is enforced, as in the SDK', async (blemish) => {
  const fits = await judge({ type: 'integer', ...blemish }, draft07);
  expect([await fits(1), await fits('1')]).toEqual([true, false]);
});

describe.each([
  ['2020-12', {}],
  ['draft-07', draft07],
])('wide schemas in %s', (_, root) => {
  const N = 2500;
  const integer = { type: 'integer' };
  const many = (make: (index: number) => unknown) => range(N).map(make);
  const last = `p${N - 1}`;
  const tuple = root === draft07 ? 'items' : 'prefixItems';
  const needs = root === draft07 ? 'dependencies' : 'dependentRequired';
  const closed = root === draft07 ? 'additionalProperties' : 'unevaluatedProperties';
  const properties = fields(N, () => integer);

  test.each<[string, unknown, unknown, unknown]>([
    ['oneOf constants', { oneOf: many((n) => ({ const: n, title: `${n}` })) }, N - 1, N],
    ['oneOf', { oneOf: many((n) => ({ minimum: n, maximum: n + 1 })) }, N, 7],
    ['anyOf', { anyOf: many((n) => ({ minimum: n, maximum: n })) }, N - 1, N],
    ['allOf', { allOf: many((n) => ({ minimum: n })) }, N - 1, N - 2],
    ['enum', { enum: many((n) => ({ n })) }, { n: N - 1 }, { n: N }],
    ['properties', { properties }, fields(N, (n) => n), { [last]: '' }],
    ['closed properties', { properties, [closed]: false }, { [last]: 1 }, { other: 1 }],
    ['properties under not', { not: { properties } }, { [last]: '' }, { [last]: 1 }],
    ['required', { required: Object.keys(properties) }, properties, fields(N - 1, () => 1)],
    ['a tuple', { [tuple]: many(() => integer) }, range(N), [...range(N - 1), '']],
    ['dependencies', { [needs]: fields(N, () => ['a']) }, { [last]: 1, a: 1 }, { [last]: 1 }],
  ])('%s', async (_, schema, valid, invalid) => {
    const fits = await judge(schema, root);
    expect([await fits(valid), await fits(invalid)]).toEqual([true, false]);
  });
});

// With a pattern in the schema, validation is cut off after 2 s. Quadratic work takes far longer.
describe('many rows', () => {
  const rows = range(30_000).map((id) => ({ id, tags: ['a'] }));
  const codes = range(20_000).map((n) => `code-${n}`);

  test.each<[string, object, unknown[], unknown]>([
    ['uniqueItems', { uniqueItems: true }, rows, { tags: ['a'], id: 7 }],
    ['a large enum', { items: { enum: codes } }, [...codes, ...codes, ...codes], 'other'],
    [
      'titled constants',
      { items: { oneOf: codes.map((code) => ({ type: 'string', const: code })) } },
      codes,
      '',
    ],
  ])('%s', async (_, schema, valid, spoiler) => {
    const fits = await judge({ ...schema, pattern: '.' });
    expect([await fits(valid), await fits([...valid, spoiler])]).toEqual([true, false]);
  });
});

test('a deep value under a recursive union', async () => {
  const branch = (kind: string) => ({
    properties: { kind: { const: kind }, next: { $ref: '#/properties/value' } },
  });
  const fits = await judge({ oneOf: [branch('a'), branch('b')] });
  const chain = (end: string) =>
    range(1000).reduce<object>((next) => ({ kind: 'b', next }), { kind: end });
  expect([await fits(chain('a')), await fits(chain('c'))]).toEqual([true, false]);
});

describe('multipleOf', () => {
  test.each([
    [1234567.89, 0.01, true],
    [98765432109876.5, 0.1, true],
    [0.1 * 3, 0.1, true],
    [-4.35, 0.05, true],
    [3e-12, 1e-12, true],
    [1e308, 0.5, true],
    [2 ** 70, 1024, true],
    [1, 1 / 3, true],
    [1234567.891, 0.01, false],
    [1e-10, 1, false],
    [1.0000000001, 1, false],
    [1, 1e12, false],
    [1e20, 3, false],
    [1e308, 0.123456789, false],
  ])('%d under %d: %s', async (value, multipleOf, expected) => {
    expect(await (await judge({ multipleOf }))(value)).toBe(expected);
  });

  test('takes any amount in cents, and none with a further digit', async () => {
    const fits = await judge({ multipleOf: 0.01 });
    const cents = fc.bigInt({ min: -(10n ** 14n), max: 10n ** 14n });
    const property = fc.asyncProperty(cents, fc.integer({ min: 1, max: 9 }), async (n, digit) => {
      expect(await fits(Number(`${n}e-2`))).toBe(true);
      expect(await fits(Number(`${n}${digit}e-3`))).toBe(false);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe.each(['__proto__', 'constructor', 'toString', 'valueOf', 'toJSON'])(
  'a field named %s',
  (name) => {
    const own = (value: unknown) => ({ [name]: value });
    const integer = own({ type: 'integer' });

    test.each<[string, object, unknown, unknown, object?]>([
      ['properties', { properties: integer }, {}, own('x')],
      ['patternProperties', { patternProperties: integer }, own(1), own('x')],
      [
        'additionalProperties',
        { properties: integer, additionalProperties: false },
        own(1),
        own('x'),
      ],
      [
        'unevaluatedProperties',
        { properties: { a: {} }, unevaluatedProperties: false },
        {},
        own(1),
      ],
      [
        'evaluated',
        { allOf: [{ properties: integer }], unevaluatedProperties: false },
        own(1),
        own('x'),
      ],
      ['required', { required: [name] }, own(1), {}],
      ['dependentRequired', { dependentRequired: own(['a']) }, {}, own(1)],
      ['dependencies', { dependencies: own(['a']) }, {}, own(1), draft07],
      ['const', { const: own({ a: 1 }) }, own({ a: 1 }), own({ a: 2 })],
      ['enum', { enum: [own({ a: 1 })] }, own({ a: 1 }), {}],
      ['uniqueItems', { uniqueItems: true }, [own([1]), own([2])], [own([1]), own([1])]],
    ])('under %s', async (_, schema, valid, invalid, root = {}) => {
      const fits = await judge(schema, root);
      expect([await fits(valid), await fits(invalid)]).toEqual([true, false]);
    });
  },
);
