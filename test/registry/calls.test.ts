import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { lying, paged } from '#model';
import { headersFor } from '../../packages/registry/headers.js';
import { SETUPS, names, open, outcome, pages, returning, tool, valueOf } from './harness.js';

const onePage = (...items) => ({ pages: [{ items }] });

/** What the registry makes of one result under one schema. */
async function judged(schema: unknown, result: Record<string, unknown>) {
  const { registry } = await open({ tools: onePage(tool('t', schema)), handlers: { t: result } });
  return outcome(registry.call('t'));
}

describe.each(SETUPS)('over %s', (_, setup) => {
  test('validates the tools of every page', async () => {
    const scenario = { tools: paged(4), handlers: lying('tool_1', 'tool_4') };
    const { registry } = await open(scenario, {}, setup);
    const outcomes = [1, 2, 3, 4].map((n) => outcome(registry.call(`tool_${n}`)));
    expect(await Promise.all(outcomes)).toEqual([
      'invalid-result',
      'accepted',
      'accepted',
      'invalid-result',
    ]);
  });

  test('sends neither an unknown name nor bad arguments', async () => {
    const { registry, calls } = await open({ tools: pages(['a']) }, {}, setup);
    expect(await outcome(registry.call('constructor'))).toBe('unknown-tool');
    expect(await outcome(registry.call('a', { query: 1 }))).toBe('invalid-arguments');
    expect(calls()).toEqual([]);
  });

  test('a schema that cannot compile costs only its own tool', async () => {
    const broken = tool('broken', valueOf({ $ref: '#/$defs/missing' }));
    const { registry, calls } = await open({ tools: onePage('a', broken, 'b') }, {}, setup);
    expect(names(await registry.list())).toEqual(['a', 'broken', 'b']);
    await expect(registry.call('broken')).rejects.toMatchObject({
      reason: 'invalid-schema',
      message: expect.stringContaining('#/$defs/missing'),
    });
    expect(calls()).toEqual([]);
    expect(await outcome(registry.call('b'))).toBe('accepted');
  });

  test('a call takes up an announced change', async () => {
    const onStale = vi.fn();
    const { registry, fake } = await open({ tools: pages(['old']) }, { onStale }, setup);
    await registry.list();
    fake.change(pages(['new']));
    await vi.waitFor(() => expect(onStale).toHaveBeenCalled());
    expect(await outcome(registry.call('new'))).toBe('accepted');
    expect(await outcome(registry.call('old'))).toBe('unknown-tool');
  });
});

test('calls go on under the last good list when an announced one is broken', async () => {
  const onStale = vi.fn();
  const { registry, fake } = await open({ tools: pages(['a']), handlers: lying('a') }, { onStale });
  await registry.list();
  fake.change(pages(['a', 'a']));
  await vi.waitFor(() => expect(onStale).toHaveBeenCalled());
  expect(await outcome(registry.call('a'))).toBe('invalid-result');
});

test('a task-only tool is listed and not called', async () => {
  const slow = { ...tool('slow'), execution: { taskSupport: 'required' } };
  const { registry, calls } = await open({ tools: onePage(slow) });
  expect(names(await registry.list())).toEqual(['slow']);
  expect(await outcome(registry.call('slow'))).toBe('task-required');
  expect(calls()).toEqual([]);
});

test('a caller cannot edit a schema that is in use', async () => {
  const { registry } = await open({ tools: pages(['a']) });
  const [{ outputSchema }] = (await registry.list()) as any;
  expect(() => (outputSchema.properties.value.type = 'string')).toThrow(TypeError);
});

describe('results', () => {
  const integer = valueOf({ type: 'integer' });
  const draft07 = 'http://json-schema.org/draft-07/schema#';
  const tuple = [{ type: 'integer' }];

  test.each([
    ['a numeric string', integer, returning('1'), 'invalid-result'],
    ['no structuredContent', integer, { content: [] }, 'invalid-result'],
    ['a tool error', integer, { ...returning('x'), isError: true }, 'accepted'],
    ['no schema', undefined, { content: [] }, 'accepted'],
    ['null', { type: 'null' }, { structuredContent: null }, 'accepted'],
    ['2020-12 by default', valueOf({ prefixItems: tuple }), returning(['x']), 'invalid-result'],
    [
      'draft-07',
      { $schema: draft07, ...valueOf({ items: tuple }) },
      returning(['x']),
      'invalid-result',
    ],
    [
      'a later keyword in draft-07',
      { $schema: draft07, ...valueOf({ prefixItems: tuple }) },
      returning(['x']),
      'accepted',
    ],
    ['an unknown dialect', { $schema: 'urn:other', ...integer }, returning(1), 'invalid-schema'],
    ['a schema that breaks its dialect', valueOf({ minLength: -1 }), returning(''), 'accepted'],
    ['$async', { $async: true, ...integer }, returning('x'), 'invalid-result'],
    ['an inherited field', { required: ['toString'] }, returning(1), 'invalid-result'],
    ['format', valueOf({ format: 'email' }), returning('x'), 'accepted'],
    ['a loose pattern', valueOf({ pattern: '^a\\_b$' }), returning('a_b'), 'accepted'],
    ['cents', valueOf({ multipleOf: 0.01 }), returning(19.99), 'accepted'],
    ['recursion', valueOf({ $ref: '#' }), returning({ value: 1 }), 'invalid-result'],
    ['endless recursion', { allOf: [{ $ref: '#' }] }, returning(1), 'invalid-result'],
    ['a huge schema', { description: 'x'.repeat(2 ** 23) }, returning(1), 'invalid-schema'],
    [
      'a large schema',
      { ...integer, title: 'x'.repeat(2 ** 21) },
      returning('x'),
      'invalid-result',
    ],
  ])('%s', async (_, schema, result, expected) => {
    expect(await judged(schema, result)).toBe(expected);
  });

  test('schemas neither share an $id nor see one another', async () => {
    const $id = 'urn:example:shared';
    const { registry } = await open({
      tools: onePage(
        tool('number', { $id, ...integer }),
        tool('text', { $id, ...valueOf({ type: 'string' }) }),
        tool('borrower', { $ref: $id }),
      ),
      handlers: { number: returning('x'), text: returning('x') },
    });
    expect(await outcome(registry.call('number'))).toBe('invalid-result');
    expect(await outcome(registry.call('text'))).toBe('accepted');
    expect(await outcome(registry.call('borrower'))).toBe('invalid-schema');
  });

  test('a reference is never fetched or read', async () => {
    const onRequest = vi.fn((_, response) => response.end('{}'));
    const server = createServer(onRequest).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/schema.json`;
    const file = new URL('../tsconfig.json', import.meta.url).href;
    for (const schema of [{ $ref: url }, { $schema: url }, { $ref: file }]) {
      expect(await judged(schema, returning(1))).toBe('invalid-schema');
    }
    expect(onRequest).not.toHaveBeenCalled();
  });
});

describe('Mcp-Param headers', () => {
  const mirrored = (type: string, name: unknown = 'Region') => ({ type, 'x-mcp-header': name });

  test('go out on modern HTTP, where a tool with a bad annotation is left out', async () => {
    const good = tool('good', undefined, { properties: { region: mirrored('string') } });
    const bad = tool('bad', undefined, { properties: { region: mirrored('number') } });
    const scenario = { tools: { pages: [{ items: [good] }, { items: [bad] }] } };
    const { registry, calls } = await open(scenario, {}, { modern: true, http: true });
    expect(names(await registry.list())).toEqual(['good']);
    for (const region of ['eu', ' zürich ', '']) await registry.call('good', { region });
    expect(calls().map((call) => call.lacks)).toEqual([undefined, undefined, undefined]);
    expect(await (await open(scenario, {}, { modern: true })).registry.list()).toHaveLength(2);
  });

  test('reach nested arguments, and skip absent ones', () => {
    const inner = { properties: { n: mirrored('integer', 'N'), b: mirrored('boolean', 'B') } };
    const schema = { properties: { inner, s: mirrored('string'), 'x-mcp-header': {} } };
    expect(headersFor(schema as any, { inner: { n: 0, b: false } })).toEqual({
      'Mcp-Param-N': '0',
      'Mcp-Param-B': 'false',
    });
    expect(headersFor(schema as any, { s: 'a\r\nb' })).toEqual({
      'Mcp-Param-Region': '=?base64?YQ0KYg==?=',
    });
  });

  test.each([
    { properties: { a: mirrored('string', 'not a token') } },
    { properties: { a: mirrored('string', 'A'), b: mirrored('string', 'a') } },
    { properties: { a: { items: mirrored('string') } } },
    { anyOf: [{ properties: { a: mirrored('string') } }] },
  ])('refuse %j', (schema) => {
    expect(() => headersFor(schema as any, {})).toThrow();
  });
});
