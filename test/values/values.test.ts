import { describe, expect, test } from 'vitest';
import { valuesOf } from '#values';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const object = (properties: object, more = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
});

describe('valid', () => {
  test('fills optional properties, and leaves out those that cannot be met', () => {
    const properties = {
      a: { type: 'string' },
      never: { type: 'integer', not: { type: 'number' } },
      b: { type: 'integer', not: { const: 1 } },
    };
    expect(valuesOf({ type: 'object', properties }).valid).toEqual({ a: 'text', b: 2 });
  });

  test('is an object wherever one is allowed', () => {
    expect(valuesOf({ anyOf: [{ type: 'string' }, { type: 'object' }] }).valid).toEqual({});
    expect(valuesOf({ minimum: 3 }).valid).toEqual({});
    expect(valuesOf(true).valid).toEqual({});
  });

  test('tells null from no value', () => {
    expect(valuesOf({ type: 'null' })).toMatchObject({ valid: null, reason: undefined });
    expect(valuesOf(false)).toMatchObject({ compiles: true, valid: undefined });
    expect(valuesOf(false).reason).toMatch(/no value/);
  });

  test('meets formats and patterns', () => {
    const { valid } = valuesOf(
      object({
        at: { type: 'string', format: 'date' },
        code: { type: 'string', pattern: '^[A-Z]{3}-\\d+$', minLength: 9 },
        own: { type: 'string', format: 'unheard-of', 'x-note': { $ref: 'elsewhere.json' } },
      }),
    );
    const code = expect.stringMatching(/^[A-Z]{3}-\d{5,}$/);
    expect(valid).toEqual({ at: '2020-01-02', code, own: 'text' });
  });

  test('also suits a draft-07 validator, which applies `items` to the prefix', () => {
    const tuple = { type: 'array', prefixItems: [{ type: 'string' }], items: false };
    expect(valuesOf(tuple).valid).toEqual([]);
    expect(valuesOf({ ...tuple, minItems: 1 }).valid).toBeUndefined();
  });

  test('avoids multiples on which binary and decimal arithmetic differ', () => {
    const tenths = { type: 'number', multipleOf: 0.1, minimum: 0.3 };
    expect(valuesOf({ ...tenths, maximum: 0.4 }).valid).toBe(0.4);
    expect(valuesOf({ ...tenths, maximum: 0.35 }).valid).toBeUndefined();
  });

  test('takes the way out of a recursion', () => {
    const branch = { anyOf: [{ $ref: '#' }, { type: 'null' }] };
    expect(valuesOf(object({ left: branch, right: branch })).valid).toHaveProperty('left');
    expect(valuesOf(object({ left: { $ref: '#' }, right: { $ref: '#' } })).valid).toBeUndefined();
  });

  test('keeps to one branch of a union', () => {
    const branch = (kind: string) => ({
      type: 'object',
      properties: { kind: { const: kind }, [kind]: { type: 'boolean' } },
      required: ['kind'],
    });
    expect(valuesOf({ oneOf: [branch('a'), branch('b')] }).valid).toEqual({ kind: 'a', a: true });
  });

  test('makes enough unique items', () => {
    const schema = { type: 'array', items: { type: 'integer' }, minItems: 40, uniqueItems: true };
    expect(new Set(valuesOf(schema).valid as number[]).size).toBe(40);
  });

  test('is a copy', () => {
    const values = valuesOf(object({ a: { type: 'integer' } }));
    Object.assign(values.valid as object, { a: 'changed' });
    expect(values.valid).toEqual({ a: 1 });
  });
});

test('oddValid is made of things that look missing', () => {
  const types = ['integer', 'string', 'boolean', 'array', 'object', 'null'];
  const schema = object(Object.fromEntries(types.map((type) => [type, { type }])));
  expect(Object.values(valuesOf(schema).oddValid as object)).toEqual([0, '', false, [], {}, null]);
  expect(valuesOf({ type: 'integer' }).oddValid).toBe(0);
  expect(valuesOf({ type: 'integer', minimum: 1 }).oddValid).toBeUndefined();
  expect(valuesOf({ type: 'null' }).oddValid).toBeUndefined();
});

describe('invalid', () => {
  test('has each kind', () => {
    const properties = {
      count: { type: 'integer', maximum: 1 },
      pair: { type: 'array', prefixItems: [{ type: 'boolean' }] },
      inner: object({ on: { type: 'boolean' } }),
    };
    const { valid, invalid } = valuesOf(object(properties, { additionalProperties: false }));
    const rest = { pair: [true], inner: { on: true } };
    expect(valid).toEqual({ count: 1, ...rest });
    expect(invalid).toEqual({
      'wrong-type': { ...rest, count: 'wrong type' },
      coercible: { ...rest, count: '1' },
      'extra-field': { ...rest, count: 1, unexpected: true },
      'missing-field': rest,
      constraint: { ...rest, count: 2 },
      nested: { ...rest, count: 1, inner: {} },
      dialect: { ...rest, count: 1, pair: ['true'] },
    });
  });

  test('a wrong type is beyond coercion, also into an array', () => {
    const { invalid } = valuesOf(object({ tags: { type: 'array', items: { type: 'string' } } }));
    expect(invalid['wrong-type']).toEqual({ tags: { wrong: 'type' } });
  });

  test('never rests on a format', () => {
    expect(valuesOf({ format: 'email' }).invalid).toEqual({});
  });

  test('stays an object where the root is one', () => {
    expect(valuesOf({ type: 'object' }).invalid).toEqual({});
    expect(valuesOf({ type: 'string' }).invalid['wrong-type']).toEqual({ wrong: 'type' });
    expect(valuesOf({ minimum: 3 }).invalid).toEqual({ constraint: 1 });
  });

  test('removes a field without a default first', () => {
    const { invalid } = valuesOf(object({ a: { type: 'integer', default: 1 }, b: true }));
    expect(invalid['missing-field']).toEqual({ a: 1 });
  });

  test('breaks every branch of a union', () => {
    const schema = { anyOf: [object({ a: { type: 'integer' } }), { properties: { b: false } }] };
    expect(valuesOf({ type: 'object', ...schema }).invalid).not.toEqual({});
  });

  test.each([
    [{ type: 'object', dependentRequired: { a: ['b'] } }],
    [{ type: 'object', unevaluatedProperties: false }],
    [{ $schema: DRAFT_07, type: 'object', properties: { a: { items: [{ type: 'null' }] } } }],
    [{ $schema: DRAFT_07, type: 'object', dependencies: { a: ['b'] } }],
    [{ type: 'object', $defs: { any: {} }, $ref: '#/$defs/any', required: ['a'] }],
  ])('is only of the kind "dialect" for %j', (schema) => {
    expect(Object.keys(valuesOf(schema).invalid)).toEqual(['dialect']);
  });
});

describe('fits', () => {
  test('answers where validators agree', () => {
    const values = valuesOf(object({ mail: { type: 'string', format: 'email' } }));
    expect([values.fits({ mail: 'a@example.com' }), values.fits({ mail: 1 })]).toEqual([
      true,
      false,
    ]);
  });

  test.each([
    ['a format', { format: 'email' }, 'no address'],
    ['a format that ajv lacks', { format: 'iri' }, 'no address'],
    ['a newer keyword', { prefixItems: [false] }, [1]],
    ["ajv's nullable", { type: 'string', nullable: true }, null],
    ['if in draft-06', { $schema: DRAFT_07.replace('07', '06'), if: false, else: false }, 1],
    ['a decimal fraction', { multipleOf: 0.1 }, 0.3],
    ['an astral character', { maxLength: 1 }, '😀'],
    ['a digit outside ASCII', { pattern: '^\\d$' }, '٣'],
    ['a final newline', { pattern: '^a$' }, 'a\n'],
    ['an inherited name', { required: ['toString'] }, {}],
    ['__proto__', { additionalProperties: false }, JSON.parse('{"__proto__":1}')],
    ['an integer past 2^53', { type: 'integer' }, 1e300],
  ])('is undefined for %s', (_name, schema, value) => {
    expect(valuesOf(schema).compiles).toBe(true);
    expect(valuesOf(schema).fits(value)).toBeUndefined();
  });

  test('keeps schemas with one $id apart', () => {
    const typed = (type: string) =>
      valuesOf({ $id: 'urn:example:a', $defs: { it: { type } }, $ref: 'urn:example:a#/$defs/it' });
    const [text, flag] = [typed('string'), typed('boolean')];
    expect([text.valid, flag.valid, text.fits(true)]).toEqual(['text', true, false]);
  });
});
