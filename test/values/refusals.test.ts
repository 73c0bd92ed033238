import { expect, test, vi } from 'vitest';
import type { Json } from '#model';
import { LIMITS, REASONS, valuesOf } from '#values';

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));
const nested = (depth: number, wrap: (inner: Json) => Json) =>
  times(depth, () => wrap).reduce<Json>((inner, each) => each(inner), {});

const doubling = times(40, (index) => {
  const before = { $ref: `#/$defs/${index - 1}` };
  return [index, index === 0 ? {} : { allOf: [before, before] }];
});
const cyclic: Record<string, unknown> = {};
cyclic.not = cyclic;

test.each<[string, unknown, keyof typeof REASONS]>([
  ['undefined', undefined, 'notASchema'],
  ['an array', [], 'notASchema'],
  ['a cycle', cyclic, 'notASchema'],
  ['draft-04', { $schema: 'http://json-schema.org/draft-04/schema#' }, 'dialect'],
  ['an unknown type', { type: 'text' }, 'invalid'],
  ['a draft-07 tuple without $schema', { items: [{}] }, 'invalid'],
  ['an invalid target', { $ref: '#/stored', stored: { required: 1 } }, 'invalid'],
  ['a remote $ref', { $ref: 'https://schemas.invalid/a.json' }, 'reference'],
  ['a file $ref', { $ref: 'file:///no-such-schema.json' }, 'reference'],
  ['a dangling $ref that is never used', { $defs: { a: { $ref: '#/b' } } }, 'reference'],
  ['an inherited target', { $ref: '#/__proto__' }, 'reference'],
  ['a loop', { anyOf: [{ $ref: '#' }] }, 'loop'],
  ['a broken pattern', { patternProperties: { '(': true } }, 'pattern'],
  ['a pattern that needs the u flag off', { pattern: '\\_' }, 'pattern'],
  ['a pattern that Python lacks', { pattern: '\\p{L}' }, 'pattern'],
  ['a catastrophic pattern', { pattern: '^id-(a+)+$' }, 'slowPattern'],
  ['$async', { $async: true, type: 'object' }, 'async'],
  ['an empty enum', { enum: [] }, 'refused'],
  [
    'a reference that overflows the stack of ajv',
    { $ref: 'urn:a:b', $defs: { a: { $id: 'urn:a:b', $defs: { b: {} }, $ref: '#/$defs/b' } } },
    'refused',
  ],
  ['fan-out', { $defs: Object.fromEntries(doubling), $ref: '#/$defs/39' }, 'tooLarge'],
  ['deep nesting', nested(LIMITS.nesting, (inner) => ({ not: inner })), 'tooLarge'],
  ['nesting past the stack', nested(100_000, (inner) => ({ not: inner })), 'tooLarge'],
  ['a long text', { title: 'x'.repeat(LIMITS.schemaSize) }, 'tooLarge'],
  ['many subschemas', { allOf: times(LIMITS.subschemas, () => ({})) }, 'tooLarge'],
])('does not compile %s', (_name, schema, reason) => {
  const values = valuesOf(schema);
  expect(values).toMatchObject({ compiles: false, reason: REASONS[reason], valid: undefined });
  expect(values.invalid).toEqual({});
  expect(values.fits({})).toBeUndefined();
});

test.each([
  'https://json-schema.org/draft/2020-12/schema',
  'https://json-schema.org/draft/2019-09/schema',
  'http://json-schema.org/draft-07/schema#',
  'http://json-schema.org/draft-06/schema#',
])('compiles %s without noise', ($schema) => {
  const spies = (['log', 'warn', 'error'] as const).map((method) => vi.spyOn(console, method));
  const schema = { $schema, type: 'string', format: 'unheard-of', unheardOf: 1, pattern: '\\\\p' };
  expect(valuesOf(schema).valid).toBe('\\p');
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test.each([
  ['minLength', { type: 'string', minLength: 1e9 }],
  ['minItems', { type: 'array', minItems: 1e9 }],
  ['minProperties', { type: 'object', minProperties: 1e9 }],
  ['nested minItems', nested(4, (items) => ({ type: 'array', minItems: 1000, items }))],
  ['repeats', { type: 'string', pattern: '^((a{1000}){1000}){1000}$' }],
  ['dead ends', { allOf: [...times(40, () => ({ anyOf: [{}, {}] })), { anyOf: [false] }] }],
])('gives no value for huge %s', (_name, schema) => {
  expect(valuesOf(schema)).toMatchObject({ compiles: true, reason: REASONS.noValue });
});

test('gives up on a value whose validation doubles at each level', () => {
  const values = valuesOf({ items: { allOf: [{ $ref: '#' }, { $ref: '#' }] } });
  expect(values.fits(nested(3, (inner) => [inner]))).toBe(true);
  expect(values.fits(nested(60, (inner) => [inner]))).toBeUndefined();
});
