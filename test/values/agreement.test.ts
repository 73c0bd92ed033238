import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valuesOf } from '#values';
import { measureCatalog, measureSuite, readSuite } from '../../scripts/measure-values.js';

const key = fc.constantFrom('a', 'b', 'c');
const small = fc.nat(3);
const types = ['object', 'string', 'integer', 'number', 'boolean', 'array', 'null'];

const { schema: anySchema } = fc.letrec<{ schema: object }>((tie) => {
  const child = tie('schema');
  const children = fc.array(child, { minLength: 1, maxLength: 3 });
  const entries = (keywords: Record<string, fc.Arbitrary<unknown>>) =>
    Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value));
  const assertions = entries({
    type: fc.constantFrom(...types),
    enum: fc.constantFrom([1, 'a'], [null, {}], [[0], false]),
    minimum: small,
    exclusiveMaximum: small,
    multipleOf: fc.constantFrom(2, 0.1, 1.5),
    maxLength: small,
    pattern: fc.constantFrom('^\\d+$', 'a$'),
    format: fc.constantFrom('uuid', 'date'),
    minItems: small,
    uniqueItems: fc.constant(true),
    required: fc.uniqueArray(key),
    maxProperties: small,
    additionalProperties: fc.constant(false),
    dependentRequired: fc.constant({ a: ['b'] }),
  });
  const applicators = entries({
    properties: fc.dictionary(key, child),
    items: child,
    prefixItems: children,
    anyOf: children,
    oneOf: children,
    not: child,
  });
  const combine = (parts: typeof assertions) =>
    fc.array(fc.oneof(...parts), { minLength: 1, maxLength: 4 }).map(Object.fromEntries);
  const mixed = combine([...assertions, ...applicators, ...applicators]);
  return { schema: fc.oneof({ maxDepth: 3 }, combine(assertions), mixed) };
});

test('validators set up as SDKs do it agree with every value', () => {
  const options = { strict: false, allErrors: true, validateSchema: false };
  const plain = [Ajv2020, Ajv].map((Class) => new Class({ ...options, validateFormats: false }));
  const asserting = [Ajv2020, Ajv].map((Class) => formats.default(new Class(options)));
  const seen = new Set<string>();
  const property = fc.property(anySchema, (schema) => {
    const { valid, oddValid, invalid } = valuesOf(schema);
    for (const value of [valid, oddValid].filter((each) => each !== undefined)) {
      for (const ajv of [...plain, ...asserting]) expect(ajv.validate(schema, value)).toBe(true);
      seen.add('valid');
    }
    for (const [kind, value] of Object.entries(invalid)) {
      const judges = kind === 'dialect' ? plain.slice(0, 1) : plain;
      for (const ajv of judges) expect(ajv.validate(schema, value)).toBe(false);
      seen.add(kind);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(seen.size).toBe(8);
});

const data = (path: string) =>
  fileURLToPath(new URL(`../../../shared/data/${path}`, import.meta.url));

describe.skipIf(!existsSync(data('')))('published schemas (need ../shared/data)', () => {
  test('every tool of a real catalog gets valid arguments', () => {
    const measured = measureCatalog(data('catalogs/github-mcp-server.json'));
    expect(measured).toEqual({ tools: 117, misses: [] });
  });

  test('nine in ten schemas of the test suite get both values, and fits is never wrong', () => {
    const measured = measureSuite(readSuite(data('json-schema-tests/draft2020-12')));
    expect(measured.misses.length / measured.eligible).toBeLessThanOrEqual(0.1);
    expect(measured.decided).toBeGreaterThan(measured.instances / 2);
    expect(measured.wrong).toEqual([]);
  });
});
