import { describe, expect, test, vi } from 'vitest';
import { loadSdk } from '#adapters';
import { LIST_KINDS, UsageError, digest, paged, type Fault } from '#model';
import { DriftRefusedError, IncompleteCatalogError, Registry } from '#registry';
import { SETUPS, names, open, pages, tool, valueOf } from './harness.js';

const tools = pages(['a'], ['b'], ['c']);
const failing = (fault: Partial<Fault>) => ({
  tools,
  faults: [{ type: 'error' as const, at: { page: 2 }, ...fault }],
});

describe.each(SETUPS)('over %s', (_, setup) => {
  test.each(LIST_KINDS)('follows empty and repeated cursors of %s', async (kind) => {
    const layout = [
      { items: ['a'], next: '' },
      { items: [], next: 'c' },
      { items: [], next: 'c' },
      { items: ['b'], next: ' é/+== ' },
      { items: ['__proto__'] },
    ];
    const { registry, fake } = await open({ [kind]: { pages: layout } }, {}, setup);
    expect(await registry.list(kind)).toEqual(fake.definitions(kind));
    expect(fake.cursors(kind)).toEqual([undefined, '', 'c', 'c', ' é/+== ']);
  });

  test('retries with the same cursor, and restarts on an expired one', async () => {
    const retried = await open(failing({ times: 2 }), {}, setup);
    expect(names(await retried.registry.list())).toEqual(['a', 'b', 'c']);
    expect(retried.fake.cursors()).toEqual([undefined, 'p2', 'p2', 'p2', 'p3']);

    const restarted = await open(failing({ type: 'expire-cursors' }), {}, setup);
    expect(names(await restarted.registry.list())).toEqual(['a', 'b', 'c']);
    expect(restarted.fake.cursors().slice(0, 3)).toEqual([undefined, 'p2', undefined]);
  });

  test.each([
    ['page-failed', { times: 3 }],
    ['page-failed', { type: 'close' }],
    ['malformed-page', { type: 'malformed' }],
    ['malformed-page', { type: 'malformed', result: { tools: [], nextCursor: 7 } }],
    ['malformed-page', { type: 'malformed', result: { tools: [{ title: 'nameless' }] } }],
    ['cursor-expired', { code: -32602, times: 'always' }],
  ] as const)('publishes nothing after %s: %j', async (reason, fault) => {
    const { registry } = await open(failing(fault), {}, setup);
    await expect(registry.list()).rejects.toMatchObject({ reason, keptPrevious: false });
    expect(registry.peek()).toEqual([]);
  });

  test('shows nothing mid-walk, and starts again once for a burst of changes', async () => {
    const onStale = vi.fn();
    const { registry, fake } = await open({ tools }, { onStale }, setup);
    const held = fake.hold({ page: 2 });
    const listed = Promise.all([registry.list(), registry.list()]);
    await held.reached;
    expect(registry.peek()).toEqual([]);
    fake.change({ ...pages(['x'], ['y']), announce: 200 });
    held.release();
    expect((await listed).map(names)).toEqual([
      ['x', 'y'],
      ['x', 'y'],
    ]);
    expect(fake.cursors()).toHaveLength(4);
    expect(onStale).not.toHaveBeenCalled();
  });

  test('tells once of a burst between walks', async () => {
    const onStale = vi.fn();
    const { registry, fake } = await open({ tools }, { onStale, defaultTtlMs: Infinity }, setup);
    for (const name of ['x', 'y']) {
      await registry.list();
      onStale.mockClear();
      fake.change({ ...pages([name]), announce: 50 });
      await vi.waitFor(() => expect(onStale).toHaveBeenCalled());
      expect(names(await registry.list())).toEqual([name]);
      expect(onStale.mock.calls).toEqual([['tools']]);
    }
  });

  test('gives up on a page that never comes', async () => {
    const { registry } = await open(failing({ type: 'silence' }), { timeoutMs: 50 }, setup);
    await expect(registry.list()).rejects.toMatchObject({ reason: 'timed-out' });
  });

  test('asks only for declared lists, and reads a missing sibling list as empty', async () => {
    const { registry, fake } = await open({ resources: pages(['r']) }, {}, setup);
    expect(await registry.list('tools')).toEqual([]);
    expect(await registry.list('resourceTemplates')).toEqual([]);
    expect(fake.history.filter(({ type }) => type === 'unserved')).toMatchObject([
      { list: 'resourceTemplates' },
    ]);
  });
});

describe('bounds', () => {
  test.each([
    ['too-many-pages', 'maxPages', 3],
    ['too-many-items', 'maxItems', 6],
  ])('%s: passes at %s, and fails one past it', async (reason, limit, value) => {
    const scenario = { tools: paged(6, { size: 2 }) };
    expect(await (await open(scenario, { [limit]: value })).registry.list()).toHaveLength(6);
    const { registry } = await open(scenario, { [limit]: value - 1 });
    await expect(registry.list()).rejects.toMatchObject({ reason });
  });

  test('too-many-bytes', async () => {
    const first = await open({ tools });
    await first.registry.list();
    const bytes = first.registry.evidence().lists.tools!.bytes;
    expect(await (await open({ tools }, { maxBytes: bytes })).registry.list()).toHaveLength(3);
    const { registry } = await open({ tools }, { maxBytes: bytes - 1 });
    await expect(registry.list()).rejects.toMatchObject({ reason: 'too-many-bytes' });
  });

  test('retries and restarts count against maxPages', async () => {
    const { registry, fake } = await open({
      tools: { ...tools, endless: true },
      faults: [{ type: 'expire-cursors', at: { page: 3 } }],
    });
    await expect(registry.list()).rejects.toBeInstanceOf(IncompleteCatalogError);
    expect(fake.cursors()).toHaveLength(2000);
  });

  test.each([NaN, -1, '5'])('refuses the bound %j', async (maxPages) => {
    await expect(open({ tools }, { maxPages: maxPages as number })).rejects.toThrow(UsageError);
  });
});

describe('a list that cannot be trusted', () => {
  test('a duplicate is refused after one more walk', async () => {
    const { registry, fake } = await open({ tools: pages(['a'], ['a']) });
    await expect(registry.list()).rejects.toMatchObject({ reason: 'duplicate' });
    expect(fake.cursors()).toHaveLength(4);
  });

  test('an item that moved silently is no duplicate', async () => {
    const changes = [{ ...pages(['b'], ['a']), announce: false, at: { page: 2 } }];
    const { registry } = await open({ tools, changes });
    expect(names(await registry.list())).toEqual(['b', 'a']);
  });

  test('a page from another server restarts the walk, as often as restarts allows', async () => {
    const once = await open(failing({ type: 'identity' }), {}, { modern: true });
    expect(names(await once.registry.list())).toEqual(['a', 'b', 'c']);
    expect(once.fake.cursors()).toEqual([undefined, 'p2', undefined, 'p2', 'p3']);
    const always = failing({ type: 'identity', times: 'always' });
    const { registry } = await open(always, {}, { modern: true });
    await expect(registry.list()).rejects.toMatchObject({ reason: 'identity-changed' });
  });

  test('a list that changes in every walk is refused, unless it has one page', async () => {
    const restless = (listing) => ({
      tools: listing,
      changes: Array.from({ length: 9 }, () => ({ ...listing, at: { page: 1 } })),
    });
    const { registry } = await open(restless(tools));
    await expect(registry.list()).rejects.toMatchObject({ reason: 'kept-changing' });
    expect(names(await (await open(restless(pages(['a'])))).registry.list())).toEqual(['a']);
  });

  test('a lost reply restarts the walk, since a repeated cursor would skip a page', async () => {
    const layout = [{ items: ['a'], next: 'c' }, { items: ['b'], next: 'c' }, { items: ['z'] }];
    const { registry, client } = await open({ tools: { pages: layout } });
    const request = client.request.bind(client);
    let requests = 0;
    client.request = async (...args) => {
      const result = await request(...args);
      if (++requests === 2) throw new TypeError('fetch failed');
      return result;
    };
    expect(names(await registry.list())).toEqual(['a', 'b', 'z']);
  });

  test('a client that is not connected has no empty catalog', async () => {
    const { Client } = await loadSdk();
    const registry = new Registry(new Client({ name: 'test', version: '1' }));
    await expect(registry.list()).rejects.toThrow('not connected');
  });
});

describe('refresh', () => {
  test('keeps the last good list when it fails, and says so', async () => {
    const { registry, fake } = await open({ tools });
    await registry.list();
    fake.change(pages(['x'], ['x']));
    await expect(registry.refresh()).rejects.toThrow('The last complete list stays in use');
    expect(names(registry.peek())).toEqual(['a', 'b', 'c']);
    expect(registry.evidence().failures).toEqual({ tools: 'duplicate' });
  });

  test('can be cancelled by one caller without failing another', async () => {
    const { registry, fake } = await open({ tools });
    await registry.list();
    fake.change({ ...pages(['x'], ['y']), announce: false });
    const held = fake.hold({ page: 2 });
    const controller = new AbortController();
    const cancelled = registry.refresh('tools', { signal: controller.signal });
    const patient = registry.list();
    await held.reached;
    controller.abort();
    await expect(cancelled).rejects.toMatchObject({ reason: 'aborted', keptPrevious: true });
    held.release();
    expect(names(await patient)).toEqual(['x', 'y']);
  });

  test('stops walking when its only caller cancels', async () => {
    const { registry, fake, client } = await open({ tools });
    const held = fake.hold({ page: 2 });
    const controller = new AbortController();
    const cancelled = registry.refresh('tools', { signal: controller.signal });
    await held.reached;
    controller.abort();
    await expect(cancelled).rejects.toMatchObject({ reason: 'aborted' });
    held.release();
    await client.listTools();
    expect(fake.cursors()).toEqual([undefined, 'p2', undefined]);
    expect(registry.peek()).toEqual([]);
    expect(await registry.list()).toHaveLength(3);
  });

  test('does not settle for a walk that began before it', async () => {
    const { registry, fake } = await open({ tools });
    const held = fake.hold({ page: 3 });
    const early = registry.list();
    await held.reached;
    fake.change({ ...pages(['x']), announce: false });
    const refreshed = registry.refresh();
    held.release();
    expect((await refreshed).added).toEqual(['x']);
    expect(names(await early)).toEqual(['x']);
  });

  test('reports changes by digest, and lets the caller veto them', async () => {
    const [narrow, wide] = [valueOf({ type: 'integer' }), valueOf({ type: 'number' })];
    let allowed = false;
    const { registry, fake } = await open(
      { tools: { pages: [{ items: ['gone', 'same', tool('t', narrow), tool('u')] }] } },
      { approve: async ({ changed }) => allowed || !changed.some((item) => item.schemaDrift) },
    );
    await registry.list();
    fake.change({
      pages: [{ items: [tool('t', wide), { ...tool('u'), title: 'U' }, 'same', 'new'] }],
    });
    await expect(registry.refresh()).rejects.toBeInstanceOf(DriftRefusedError);
    expect(registry.peek()[2]?.outputSchema).toEqual(narrow);
    allowed = true;
    expect(await registry.refresh()).toMatchObject({
      added: ['new'],
      removed: ['gone'],
      changed: [
        {
          identity: 't',
          schemaDrift: true,
          before: { outputSchema: digest(narrow) },
          after: { outputSchema: digest(wide) },
        },
        { identity: 'u', schemaDrift: false },
      ],
    });
  });

  test('tells of a change that is announced while approval is pending', async () => {
    const onStale = vi.fn();
    const approve = async () => {
      fake.change(pages(['later']));
      await client.listTools();
      return true;
    };
    const { registry, fake, client } = await open({ tools }, { onStale, approve });
    await registry.list();
    fake.change({ ...pages(['x']), announce: false });
    await registry.refresh();
    await vi.waitFor(() => expect(onStale).toHaveBeenCalledOnce());
  });
});

describe('freshness', () => {
  test('the list is stale as soon as any of its pages is', async () => {
    const layout = [60_000, 1000, 60_000].map((ttlMs, index) => ({ items: [`t${index}`], ttlMs }));
    const { registry, fake } = await open({ tools: { pages: layout } }, {}, { modern: true });
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    try {
      await registry.list();
      now.mockReturnValue(999);
      await registry.list();
      expect(fake.cursors()).toHaveLength(3);
      now.mockReturnValue(1000);
      await registry.list();
      expect(fake.cursors()).toHaveLength(6);
    } finally {
      now.mockRestore();
    }
  });

  test('a new connection makes it stale', async () => {
    const { registry, fake, client } = await open({ tools }, { defaultTtlMs: Infinity });
    await registry.list();
    await client.close();
    fake.change(pages(['x']));
    await client.connect(fake.transport());
    expect(names(await registry.list())).toEqual(['x']);
  });

  test('one page by itself needs names too', async () => {
    const { registry } = await open(
      failing({ type: 'malformed', at: { page: 1 }, result: { tools: [{}] } }),
    );
    await expect(registry.page('tools')).rejects.toMatchObject({ reason: 'malformed-page' });
  });

  test('one page by itself changes nothing', async () => {
    const { registry } = await open({ tools });
    await registry.list();
    expect(await registry.page('tools', 'p2')).toMatchObject({
      items: [{ name: 'b' }],
      nextCursor: 'p3',
    });
    expect(names(registry.peek())).toEqual(['a', 'b', 'c']);
  });
});

test('evidence and errors hold no content unless asked', async () => {
  const layout = [
    { items: ['secret_tool'], next: 'secret-cursor' },
    { items: [tool('secret_bad', undefined, { type: 'string' })] },
  ];
  const { registry } = await open({ tools: { pages: layout } }, { sdk: 'sdk 1.30.0' });
  await registry.call('secret_tool');
  await registry.call('secret_other').catch(() => {});
  const evidence = registry.evidence();
  expect(JSON.stringify(evidence)).not.toContain('secret');
  expect(evidence).toMatchObject({
    sdk: 'sdk 1.30.0',
    server: { name: expect.any(String) },
    lists: { tools: { pages: 2, count: 1, cursors: [digest('secret-cursor')] } },
    decisions: [{ tool: digest('secret_tool'), outcome: 'valid' }, { outcome: 'unknown-tool' }],
  });
  const full = registry.evidence({ content: true });
  expect(full.lists.tools).toMatchObject({
    items: [{ definition: { name: 'secret_tool' } }],
    excluded: [{ identity: 'secret_bad' }],
  });
  expect(JSON.stringify(full)).not.toContain('secret-cursor');
});
