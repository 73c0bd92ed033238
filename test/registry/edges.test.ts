import { describe, expect, test, vi } from 'vitest';
import { paged } from '#model';
import { sleep } from '#clock';
import { headerParameters } from '../../packages/registry/headers.js';
import { names, open, pages, returning, tool, valueOf } from './harness.js';

const always = (fault, page = 1) => ({ faults: [{ ...fault, at: { page }, times: 'always' }] });

describe('when it walks', () => {
  test('not for a call, unless there is news', async () => {
    const { fake, registry } = await open({ tools: pages(['a']) });
    await registry.list();
    await registry.call('a', {});
    expect(fake.cursors()).toHaveLength(1);
  });

  test('not within defaultTtlMs, until a change is announced; and it tells of each change', async () => {
    const onStale = vi.fn();
    const { fake, registry } = await open(
      { tools: pages(['a']) },
      { defaultTtlMs: 600_000, onStale },
    );
    await registry.list();
    await registry.list();
    expect(fake.cursors()).toHaveLength(1);
    for (const name of ['b', 'c']) {
      fake.change(pages([name]));
      await sleep(1);
      expect(names(await registry.list())).toEqual([name]);
    }
    expect(onStale).toHaveBeenCalledTimes(2);
  });

  test('not at all under a signal that has aborted, or with no time', async () => {
    const { fake, registry } = await open({ tools: pages(['a']) });
    await expect(registry.list('tools', { signal: AbortSignal.abort() })).rejects.toMatchObject({
      reason: 'aborted',
    });
    expect(fake.cursors()).toEqual([]);
    const hurried = await open({ tools: pages(['a']) }, { timeoutMs: 0 });
    await expect(hurried.registry.list()).rejects.toMatchObject({ reason: 'timed-out' });
  });

  test('up to maxPages and no further', async () => {
    const list = async (count) =>
      (await open({ tools: paged(count) }, { maxPages: 3 })).registry.list();
    expect(await list(3)).toHaveLength(3);
    await expect(list(4)).rejects.toMatchObject({ reason: 'too-many-pages' });
  });
});

describe('an error is no empty list', () => {
  test.each([
    ['tools', -32601, 1],
    ['resources', -32603, 1],
    ['resources', -32601, 2],
    ['tools', -32602, 1],
  ] as const)('%s, %i on page %i', async (list, code, page) => {
    const { registry } = await open({
      [list]: paged(2),
      ...always({ list, type: 'error', code }, page),
    });
    await expect(registry.list(list)).rejects.toMatchObject({
      reason: 'page-failed',
      cause: { code },
    });
  });
});

describe('approval', () => {
  test('is not asked for an unchanged list, and a changed inputSchema is drift', async () => {
    const approve = vi.fn(() => true);
    const { fake, registry } = await open({ tools: paged([tool('a')]) }, { approve });
    await registry.list();
    await registry.refresh();
    expect(approve).not.toHaveBeenCalled();
    fake.change({ ...paged([tool('a', undefined, { required: ['id'] })]), announce: false });
    expect((await registry.refresh()).changed).toMatchObject([{ schemaDrift: true }]);
  });

  test('publishes nothing if the refresh was cancelled meanwhile', async () => {
    const abort = new AbortController();
    const approve = () => (abort.abort(), true);
    const { fake, registry } = await open({ tools: pages(['a']) }, { approve });
    await registry.list();
    fake.change({ ...pages(['b']), announce: false });
    await expect(registry.refresh('tools', { signal: abort.signal })).rejects.toMatchObject({
      reason: 'aborted',
    });
    await sleep(1);
    expect(names(registry.peek())).toEqual(['a']);
  });
});

test('a tool whose input is no object is left out, and one that only allows a task is called', async () => {
  const optional = { ...tool('optional'), execution: { taskSupport: 'optional' } };
  const { registry, calls } = await open({
    tools: paged([tool('text', undefined, { type: 'string' }), optional]),
  });
  expect(names(await registry.list())).toEqual(['optional']);
  expect(registry.excluded().get('text')).toMatch(/inputSchema/);
  await registry.call('optional', {});
  expect(calls()).toHaveLength(1);
});

test('a pattern that would run for years rejects the result instead', async () => {
  const slow = tool('slow', valueOf({ type: 'string', pattern: '^(a+)+$' }));
  const { registry } = await open({
    tools: paged([slow]),
    handlers: { slow: returning(`${'a'.repeat(60)}!`) },
  });
  await expect(registry.call('slow', {})).rejects.toMatchObject({
    reason: 'invalid-result',
    message: expect.stringMatching(/cannot be checked/),
  });
});

test('a header annotation counts only on a chain of properties, and only on modern HTTP', async () => {
  const annotated = { type: 'string', 'x-mcp-header': 'A' };
  for (const schema of [
    annotated,
    { $defs: { a: annotated } },
    { properties: { a: { items: annotated } } },
  ]) {
    expect(() => headerParameters(schema)).toThrow(/chain of properties/);
  }
  expect(headerParameters({ properties: { a: { default: annotated } } })).toEqual([]);
  const { registry } = await open({
    tools: paged([tool('a', undefined, { $defs: { a: annotated } })]),
  });
  expect(names(await registry.list())).toEqual(['a']);
});
