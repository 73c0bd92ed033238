import { setImmediate } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { UsageError, paged } from '#model';
import { DriftRefusedError, Registry } from '#registry';
import { SETUPS, names, open, outcome, tool, valueOf } from './harness.js';
import { connectScripted, never, refuse, scripted } from './scripted.js';

const [integer, text] = [valueOf({ type: 'integer' }), valueOf({ type: 'string' })];
const unusable = (name: string) => tool(name, undefined, { type: 'string' });

afterEach(() => void vi.restoreAllMocks());

const warnings = () => vi.spyOn(process, 'emitWarning').mockImplementation(() => {});

function stoppedClock() {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  return (ms: number) => now.mockReturnValue(performance.now() + ms);
}

/** Makes the list fail until the function that it gives is called. */
function breakList(server, failure: () => unknown = () => refuse()) {
  const { list } = server;
  server.list = failure;
  return () => (server.list = list);
}

describe.each(SETUPS)('over %s', (_, setup) => {
  test('a call takes up a change that an earlier walk failed on', async () => {
    const { registry, server } = await scripted([tool('old'), tool('t', integer)], {}, setup);
    server.call = () => ({ content: [], structuredContent: { value: 1 } });
    await registry.list();
    const mend = breakList(server);
    server.change([tool('new'), tool('t', text)]);
    expect(await outcome(registry.call('t'))).toBe('accepted');
    mend();
    expect(await outcome(registry.call('old'))).toBe('unknown-tool');
    expect(await outcome(registry.call('new'))).toBe('accepted');
    expect(await outcome(registry.call('t'))).toBe('invalid-result');
  });

  test("a call's timeoutMs covers the walk before it", async () => {
    const { registry, server } = await scripted([tool('a')], {}, setup);
    const mend = breakList(server, never);
    expect(await outcome(registry.call('a', {}, { timeoutMs: 20 }))).toBe('timed-out');
    mend();
    await registry.list();
    breakList(server, never);
    server.change([]);
    expect(await outcome(registry.call('a', {}, { timeoutMs: 20 }))).toBe('timed-out');
    expect(server.count('tools/call')).toBe(0);
  });

  test('registries on one transport leave nothing behind, in whatever order they close', async () => {
    const { client, server } = await connectScripted([tool('a')], setup);
    const original = server.transport.onmessage;
    for (const order of [
      [0, 1, 2],
      [2, 1, 0],
      [1, 0, 2],
    ]) {
      const registries = order.map(() => new Registry(client, { defaultTtlMs: Infinity }));
      for (const index of order) {
        await registries[index]!.list();
        server.change([tool(`t${index}`)]);
        expect(await outcome(registries[index]!.call(`t${index}`))).toBe('accepted');
        await registries[index]!.close();
      }
      expect(server.transport.onmessage).toBe(original);
    }
    await vi.waitFor(() => expect(server.subscriptions.size).toBe(0));
    await client.close();
  });

  test('a call that waits for a walk is not sent after close', async () => {
    const { registry, server } = await scripted([tool('a')], {}, setup);
    await registry.list();
    breakList(server, never);
    server.change([]);
    const call = outcome(registry.call('a'));
    await registry.close();
    expect([await call, server.count('tools/call')]).toEqual(['aborted', 0]);
  });
});

test("close keeps a handler that was put over the registry's", async () => {
  const { registry, server, client } = await scripted([tool('a')]);
  await registry.list();
  const spy = (server.transport.onmessage = vi.fn(server.transport.onmessage));
  await registry.close();
  await client.listTools();
  expect(spy).toHaveBeenCalledOnce();
});

describe('back-off', () => {
  test('calls walk ever more rarely while the list fails, and never stop trying', async () => {
    const pass = stoppedClock();
    const { registry, server } = await scripted([tool('a')], { retries: 0 });
    await registry.list();
    const mend = breakList(server);
    server.change([tool('b')]);
    for (let calls = 0; calls < 1000; calls++, pass(100)) await registry.call('a');
    expect(server.count('tools/list')).toBeGreaterThan(10);
    expect(server.count('tools/list')).toBeLessThan(25);
    mend();
    pass(10_000);
    expect(await outcome(registry.call('b'))).toBe('accepted');
  });

  test('a list that hangs does not cost every call its time', async () => {
    const { registry, server } = await scripted([tool('a')], { backoffMs: 10_000 });
    await registry.list();
    breakList(server, never);
    server.change([tool('a')]);
    for (const _ of [1, 2]) await outcome(registry.call('a', {}, { timeoutMs: 10 }));
    expect(await outcome(registry.call('a', {}, { timeoutMs: 5000 }))).toBe('accepted');
  });

  test('a subscription that failed is opened later', async () => {
    const pass = stoppedClock();
    const { registry, server } = await scripted([tool('a')], {}, { modern: true });
    server.listen = vi.fn().mockImplementationOnce(() => refuse());
    await registry.list();
    server.change([tool('b')]);
    pass(1000);
    await vi.waitFor(() => registry.call('b'), 10_000);
    expect(server.subscriptions.size).toBe(1);
  });

  test('no caller waits for a second try at a subscription', async () => {
    const pass = stoppedClock();
    const { registry, server } = await scripted([tool('a')], {}, { modern: true });
    server.listen = vi.fn<() => unknown>(never).mockImplementationOnce(() => refuse());
    await registry.list();
    pass(1000);
    server.tools = [tool('b')];
    const listed = registry.list();
    await setImmediate();
    expect([server.count('subscriptions/listen'), server.count('tools/list')]).toEqual([2, 2]);
    expect(names(await listed)).toEqual(['b']);
  });
});

describe('onStale', () => {
  test('may list without a catch, and is called again until that works', async () => {
    const escaped = vi.fn();
    process.on('unhandledRejection', escaped);
    onTestFinished(() => void process.off('unhandledRejection', escaped));
    const { registry, server } = await scripted([tool('a')], {
      retries: 0,
      backoffMs: 1,
      onStale: (kind) => registry.list(kind),
    });
    await registry.list();
    const mend = breakList(server);
    server.change([tool('b')]);
    await vi.waitFor(() => expect(server.count('tools/list')).toBeGreaterThan(2), 10_000);
    mend();
    await vi.waitFor(() => expect(names(registry.peek())).toEqual(['b']), 10_000);
    expect(escaped).not.toHaveBeenCalled();
  });

  test.each([
    ['throws', () => refuse()],
    ['rejects', async () => refuse()],
  ])('that %s gives a warning, and hears of the next change', async (_, failure) => {
    const warn = warnings();
    const { registry, server } = await scripted([tool('a')], { onStale: failure });
    await registry.list();
    for (const times of [1, 2]) {
      server.change([]);
      await vi.waitFor(() => expect(warn).toHaveBeenCalledTimes(times));
    }
    expect(warn.mock.calls[0]![0]).toBe('onStale failed: refused');
  });
});

describe('approve', () => {
  const noDrift = ({ changed }) => !changed.some((item) => item.schemaDrift);

  test.each([
    ['a schema that cannot compile', [tool('t', { $ref: '#/missing' })]],
    ['a version that is left out', [unusable('t')]],
    ['its absence', []],
  ])('sees a changed schema after %s', async (_, between) => {
    const options = { approve: noDrift, onExcluded() {} };
    const { registry, server } = await scripted([tool('t', integer)], options);
    await registry.list();
    server.change(between);
    await outcome(registry.list());
    server.change([tool('t', text)]);
    await expect(registry.list()).rejects.toBeInstanceOf(DriftRefusedError);
    server.change([tool('t', integer)]);
    expect(await registry.list()).toEqual([tool('t', integer)]);
  });

  test('may list and call, under the list in use; others wait for its answer', async () => {
    const seen: unknown[] = [];
    const gate = { reached: false, release: () => {} };
    const { registry, server } = await scripted([tool('a')], {
      async approve() {
        seen.push(names(await registry.list()), await outcome(registry.call('a')));
        seen.push(await outcome(registry.refresh()));
        await new Promise<void>((release) => Object.assign(gate, { reached: true, release }));
        return true;
      },
    });
    await registry.list();
    server.change([tool('b')]);
    const first = registry.list();
    await vi.waitFor(() => expect(gate.reached).toBe(true));
    const second = registry.list();
    gate.release();
    expect([names(await first), names(await second)]).toEqual([['b'], ['b']]);
    expect(seen).toEqual([['a'], 'accepted', expect.any(UsageError)]);
  });

  test.each([
    ['hangs', never, 'timed-out'],
    ['throws', () => refuse(), expect.objectContaining({ message: 'refused' })],
  ])('that %s keeps the old list, and is asked again', async (_, failure, expected) => {
    const pass = stoppedClock();
    const approve = vi.fn<() => any>(() => true).mockImplementationOnce(failure);
    const { registry, server } = await scripted([tool('a')], { approve, timeoutMs: 300 });
    await registry.list();
    server.change([tool('b')]);
    expect(await outcome(registry.list())).toEqual(expected);
    expect(names(registry.peek())).toEqual(['a']);
    pass(1);
    expect(await outcome(registry.call('b'))).toBe('accepted');
  });

  test('that says no is not asked again by each call', async () => {
    const approve = vi.fn(() => false);
    const { registry, server } = await scripted([tool('a')], { approve });
    await registry.list();
    server.change([tool('b')]);
    for (const _ of [1, 2, 3]) await registry.call('a');
    expect(approve).toHaveBeenCalledOnce();
  });
});

describe('a tool that is left out', () => {
  test('gives one warning, in which its name is only text', async () => {
    const warn = warnings();
    const { registry } = await scripted([tool('a'), unusable('b\u001b[2J\u009b')]);
    await registry.list();
    await registry.refresh();
    expect(warn.mock.calls.map(([message]) => message)).toEqual([
      'Left out of the tools list: "b\\u001b[2J\uFFFD" (its inputSchema is not of type "object")',
    ]);
  });

  test('goes to onExcluded instead, which cannot fail the list', async () => {
    const warn = warnings();
    const onExcluded = vi.fn(() => refuse());
    const { registry } = await scripted([tool('a'), unusable('b')], { onExcluded });
    expect(names(await registry.list())).toEqual(['a']);
    expect(onExcluded.mock.calls).toEqual([[registry.excluded(), 'tools']]);
    expect(warn.mock.calls.map(([message]) => message)).toEqual(['onExcluded failed: refused']);
  });
});

describe('after -32020', () => {
  const regional = (header: object) =>
    paged([tool('t', undefined, { properties: { region: { type: 'string', ...header } } })]);

  test('calls list again, in one walk, and are sent with the new headers', async () => {
    const setup = { modern: true, http: true };
    const { registry, fake, calls } = await open({ tools: regional({}) }, {}, setup);
    await registry.list();
    fake.change({ ...regional({ 'x-mcp-header': 'Region' }), announce: false });
    await Promise.all(['eu', 'us', 'ap'].map((region) => registry.call('t', { region })));
    expect(calls().filter(({ lacks }) => !lacks)).toHaveLength(3);
    expect(fake.cursors()).toHaveLength(2);
  });

  test.each([
    [{ modern: true }, 2],
    [{}, 1],
  ])('over %j a call is sent %i times at most', async (setup, times) => {
    const { registry, server } = await scripted([tool('t')], {}, setup);
    server.call = () => refuse(-32020);
    await expect(registry.call('t')).rejects.toMatchObject({ code: -32020 });
    expect(server.count('tools/call')).toBe(times);
  });
});
