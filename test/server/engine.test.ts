import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lying, paged } from '#model';
import { nextTurn } from '#clock';
import { connected, modernMeta, started } from './raw.js';

const pages = (...scripts) => ({
  pages: scripts.map(([items, next]) => ({ items: items.split(''), next })),
});
const twoPages = pages(['a'], ['b']);

describe('cursors', () => {
  test('only a cursor that was issued works, and all are recorded as sent', async () => {
    const fake = started({ tools: pages(['a', ''], ['b', 'opaque:/+=='], ['c']) });
    const { page } = await connected(fake);
    expect([
      await page(''),
      await page(),
      await page(''),
      await page('opaque:/+=='),
      await page(null),
    ]).toEqual([-32602, ['a', ''], ['b', 'opaque:/+=='], ['c', undefined], -32602]);
    expect(fake.cursors()).toEqual(['', undefined, '', 'opaque:/+==', null]);
  });

  test('a made-up cursor never equals a scripted one', async () => {
    const { page } = await connected(started({ tools: pages(['a'], ['b', 'p2'], ['c']) }));
    expect(await page()).toEqual(['a', 'p2_']);
  });

  test('a repeated cursor advances by position, across connections, and not on a failure', async () => {
    const fake = started({
      tools: pages(['a', 'c'], ['b', 'c'], ['d']),
      faults: [{ type: 'error', at: { page: 3 } }],
    });
    const [first, second] = [await connected(fake), await connected(fake)];
    const got = [
      await first.page(),
      await second.page('c'),
      await first.page('c'),
      await first.page('c'),
      await first.page(),
      await first.page('c'),
    ];
    expect(got).toEqual([['a', 'c'], ['b', 'c'], -32603, ['d', undefined], ['a', 'c'], ['b', 'c']]);
  });

  test('pages under a repeated cursor cannot be cached', async () => {
    const listing = {
      pages: [{ items: [], next: 'c', ttlMs: 5 }, { items: [], next: 'c' }, { items: [] }],
    };
    const { request } = await connected(
      started({ tools: listing, prompts: { pages: [{ items: [], ttlMs: 5 }] } }),
      '2026-07-28',
    );
    expect((await request('tools/list')).result.ttlMs).toBe(0);
    expect((await request('prompts/list')).result.ttlMs).toBe(5);
  });

  test('a cursor on the last page makes a cycle, and an endless list goes on', async () => {
    const cycle = await connected(started({ tools: pages(['a', 'x'], ['b', 'y'], ['c', 'x']) }));
    expect(
      [await cycle.page(), await cycle.page('x'), await cycle.page('y'), await cycle.page('x')].map(
        ([names]) => names,
      ),
    ).toEqual(['a', 'b', 'c', 'b']);
    const endless = await connected(started({ tools: { ...pages(['a']), endless: true } }));
    expect([await endless.page(), await endless.page('p2')]).toEqual([
      ['a', 'p2'],
      ['endless_2', 'p3'],
    ]);
  });

  test('the budget ends even a loop that retries every error', async () => {
    const { page, received } = await connected(started({ tools: twoPages, budget: 3 }));
    void (async () => {
      for (;;) await page();
    })();
    await nextTurn();
    expect(received.filter((message) => message.result?.tools)).toHaveLength(3);
    expect(received.at(-1).error.message).toMatch(/more than 3 tools\/list requests/);
  });
});

describe('changes', () => {
  test.each([
    ['live', ['d', undefined]],
    ['snapshot', ['b', undefined]],
    ['expire', -32602],
  ])('an old cursor on a %s server', async (cursors, expected) => {
    const { page, received } = await connected(
      started({ tools: twoPages, changes: [{ ...pages(['c'], ['d']), cursors, at: { page: 2 } }] }),
    );
    await page();
    expect(await page('p2')).toEqual(expected);
    expect(received.at(-2)).toEqual({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    expect(await page()).toEqual(['c', 'v2-p2']);
  });

  test('a held reply is the page as it was read', async () => {
    const fake = started({ tools: pages(['a']) });
    const { page } = await connected(fake);
    const held = fake.hold({ page: 1 });
    const old = page();
    await held.reached;
    fake.change({ ...pages(['b']), announce: false });
    expect(await page()).toEqual(['b', undefined]);
    held.release();
    expect(await old).toEqual(['a', undefined]);
    expect(fake.definitions().map((tool) => tool.name)).toEqual(['b']);
  });

  test('only a client with an open channel is told', async () => {
    const fake = started({ tools: twoPages });
    fake.transport();
    fake.change(twoPages);
    const { received, transport } = await connected(fake, '2026-07-28');
    fake.change({ ...twoPages, announce: 2 });
    await transport.send({
      jsonrpc: '2.0',
      method: 'notifications/cancelled',
      params: { requestId: 1 },
    });
    fake.change(twoPages);
    await nextTurn();
    await nextTurn();
    expect(fake.history.filter((event) => event.type === 'notification')).toMatchObject([
      { version: 2, count: 2 },
    ]);
    expect(received.filter((message) => message.method?.endsWith('list_changed'))).toHaveLength(2);
  });

  test('a bad live change or hold names its cause', () => {
    const fake = started({ tools: twoPages });
    expect(() => fake.change({ page: [] } as any)).toThrow(
      /change: pages: missing; page: unknown key/,
    );
    expect(() => fake.change({ list: 'prompts', pages: [] })).toThrow(
      'the scenario has no prompts list',
    );
    expect(() => fake.hold({ page: 0 })).toThrow(/from 1/);
  });
});

describe('the rest of a server', () => {
  test('declares only its lists', async () => {
    const { opening, request } = await connected(started({ resources: twoPages }));
    expect(opening.result.capabilities).toEqual({ resources: { listChanged: true } });
    for (const method of [
      'tools/list',
      'resources/templates/list',
      'tools/call',
      'prompts/get',
      'constructor',
    ]) {
      expect((await request(method)).error.code).toBe(-32601);
    }
  });

  test('serves an SDK client on a transport that the user brings', async () => {
    const whole = {
      name: 'whole',
      inputSchema: { type: 'object' },
      outputSchema: { type: 'object', properties: { n: { const: 7 } }, required: ['n'] },
    };
    const fake = started({
      tools: paged(['a', 'liar', whole], { size: 3 }),
      prompts: pages(['p']),
      resources: pages(['r']),
      resourceTemplates: pages(['t']),
      handlers: lying('liar'),
    });
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await fake.connect(serverEnd);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(clientEnd);
    await client.listTools();
    expect(await client.callTool({ name: 'whole' })).toEqual({
      structuredContent: { n: 7 },
      content: [{ type: 'text', text: '{"n":7}' }],
    });
    await expect(client.callTool({ name: 'liar' })).rejects.toThrow(/output schema/);
    await expect(client.callTool({ name: 'toString' })).rejects.toThrow(/Unknown tool/);
    expect(await client.ping()).toEqual({});
    expect((await client.getPrompt({ name: 'p' })).messages).toHaveLength(1);
    for (const uri of ['pagewalk://items/r', 'pagewalk://items/t/1'])
      expect((await client.readResource({ uri })).contents[0]?.uri).toBe(uri);
    await expect(client.readResource({ uri: 'pagewalk://other' })).rejects.toMatchObject({
      code: -32002,
    });
  });

  test('shares no object with the scenario or the client', async () => {
    const scenario = {
      tools: {
        pages: [
          {
            items: [
              {
                name: 'a',
                when: new Date(0),
                none: undefined,
                inputSchema: JSON.parse('{"__proto__":{"a":1}}'),
              },
            ],
          },
        ],
      },
    };
    const fake = started(scenario);
    scenario.tools.pages[0]!.items[0]!.name = 'changed';
    const { request } = await connected(fake);
    (await request('tools/list')).result.tools[0].inputSchema.type = 'changed';
    expect(JSON.stringify((await request('tools/list')).result)).toBe(
      '{"tools":[{"name":"a","when":"1970-01-01T00:00:00.000Z","inputSchema":{"__proto__":{"a":1}}}]}',
    );
  });

  test('a pinned revision is the only one', async () => {
    const legacy = started({ tools: twoPages, revision: '2025-06-18' });
    expect((await connected(legacy)).opening.result.protocolVersion).toBe('2025-06-18');
    expect((await connected(legacy, '2026-07-28')).opening.error.code).toBe(-32601);
    const modern = started({ tools: twoPages, revision: '2026-07-28' });
    expect((await connected(modern)).opening.error).toMatchObject({
      code: -32022,
      data: { supported: ['2026-07-28'] },
    });
    const { request } = await connected(modern, '2026-07-28');
    expect((await request('ping')).error.code).toBe(-32601);
    expect((await request('tools/list', { _meta: {} })).error.code).toBe(-32602);
    expect(
      (
        await request('tools/list', {
          _meta: { ...modernMeta, 'io.modelcontextprotocol/protocolVersion': '2099-01-01' },
        })
      ).error.code,
    ).toBe(-32022);
  });

  test('takes a batch in 2025-03-26 alone', async () => {
    const batch = [
      { jsonrpc: '2.0', id: 'x', method: 'ping' },
      { jsonrpc: '2.0', method: 'notifications/progress' },
    ];
    const replyIn = async (revision) => {
      const { transport, received } = await connected(started({}), revision);
      await transport.send(batch);
      await nextTurn();
      return received.at(-1);
    };
    expect(await replyIn('2025-03-26')).toEqual([{ jsonrpc: '2.0', id: 'x', result: {} }]);
    expect(await replyIn('2025-06-18')).toMatchObject({ id: null, error: { code: -32600 } });
  });

  test('no message from a client breaks it', async () => {
    const { transport, page } = await connected(
      started({ tools: twoPages, prompts: twoPages, resources: twoPages }),
      '2025-03-26',
    );
    const methods = [
      'initialize',
      'tools/list',
      'tools/call',
      'prompts/get',
      'resources/read',
      'tasks/get',
      'server/discover',
      'subscriptions/listen',
      'notifications/cancelled',
    ];
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1, valueOf: 1 }));
    const params = fc.record(
      {
        cursor: value,
        name: value,
        uri: value,
        arguments: value,
        protocolVersion: value,
        notifications: value,
      },
      { requiredKeys: [] },
    );
    const message = fc.record(
      {
        jsonrpc: fc.constant('2.0'),
        id: fc.oneof(fc.string(), value),
        method: fc.constantFrom(...methods),
        params: fc.oneof(params, value),
      },
      { requiredKeys: ['jsonrpc'] },
    );
    await fc.assert(
      fc.asyncProperty(fc.oneof(message, fc.array(message), value), (sent) => transport.send(sent)),
      { seed: 1, numRuns: 1500 },
    );
    expect(await page()).toEqual(['a', 'p2']);
  });
});
