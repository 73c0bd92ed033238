import { paged, rpcError, type FakeServer, type Framing } from 'pagewalk';
import { test } from 'pagewalk/vitest';
import { describe, expect } from 'vitest';
import { ROUTES, connectOver } from './connect.js';

const add = { name: 'add', inputSchema: { type: 'object' } };
const search = { name: 'search', inputSchema: { type: 'object' } };
const said = (text: string) => ({ content: [{ type: 'text', text }] });

describe.each(ROUTES)('$wire, $era', (route) => {
  const connect = (fake: FakeServer) => connectOver(route, fake);
  const isLegacy = route.era === 'legacy';

  test('handlers compute, take turns and fail', async ({ fakeServer }) => {
    const fake = fakeServer({
      tools: paged([add, search]),
      handlers: {
        add: ({ a, b }) => ({ structuredContent: { sum: a + b } }),
        search: [rpcError(-32603, 'Try again'), 'Found it'],
      },
    });
    const client = await connect(fake);

    const result = await client.callTool({ name: 'add', arguments: { a: 1, b: 2 } });
    expect(result.structuredContent).toEqual({ sum: 3 });
    expect(fake).toHaveReceivedCall('add', { a: 1, b: 2 });

    await expect(client.callTool({ name: 'search' })).rejects.toThrow('Try again');
    expect(await client.callTool({ name: 'search' })).toMatchObject(said('Found it'));
    expect(await client.callTool({ name: 'search' })).toMatchObject(said('Found it'));
    expect(fake.calls('add')).toEqual([{ name: 'add', arguments: { a: 1, b: 2 } }]);
    expect(fake.calls()).toHaveLength(4);
  });

  test('resources, prompts and instructions are your own', async ({ fakeServer }) => {
    const fake = fakeServer({
      instructions: 'Be brief.',
      resources: paged([{ name: 'logo', uri: 'file:///logo.png', mimeType: 'image/png' }]),
      resourceTemplates: paged([{ name: 'user', uriTemplate: 'users://{id}' }]),
      prompts: paged(['greet']),
      resourceHandlers: {
        'file:///logo.png': Uint8Array.of(137, 80, 78, 71),
        'users://{id}': ({ id }) => `User ${id}`,
      },
      promptHandlers: { greet: ({ who }) => `Hello, ${who}` },
    });
    const client = await connect(fake);

    expect(client.getInstructions()).toBe('Be brief.');
    expect((await client.readResource({ uri: 'file:///logo.png' })).contents).toEqual([
      { uri: 'file:///logo.png', mimeType: 'image/png', blob: 'iVBORw==' },
    ]);
    expect((await client.readResource({ uri: 'users://7' })).contents).toMatchObject([
      { text: 'User 7' },
    ]);
    const { messages } = await client.getPrompt({ name: 'greet', arguments: { who: 'Ada' } });
    expect(messages).toEqual([{ role: 'user', content: { type: 'text', text: 'Hello, Ada' } }]);
  });

  test('a held call is overtaken, and another is cancelled', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged([add, search]), handlers: { search: 'Found it' } });
    const client = await connect(fake);

    const held = fake.hold({ tool: 'search' });
    const slow = client.callTool({ name: 'search' });
    await held.reached;
    await client.callTool({ name: 'add' }); // this reply comes first
    held.release();
    expect(await slow).toMatchObject(said('Found it'));

    const { reached, cancelled } = fake.hold({ tool: 'search' });
    const abort = new AbortController();
    const call = client.callTool({ name: 'search' }, { signal: abort.signal });
    await reached;
    abort.abort('Enough');
    await expect(call).rejects.toThrow('Enough');
    await cancelled;
    expect(fake.history.at(-1)).toMatchObject({ type: 'cancelled', method: 'tools/call' });
  });

  test('a handler reports progress, logs and asks the user', async ({ fakeServer }) => {
    const question = { message: 'Go on?', requestedSchema: { type: 'object', properties: {} } };
    const fake = fakeServer({
      tools: paged([search]),
      handlers: {
        async search(_args, context) {
          context.progress(1, 2);
          context.log('info', 'Half way');
          await context.delay(5);
          const { action } = await context.request('elicitation/create', question);
          return `The user chose to ${action}`;
        },
      },
    });
    const client = await connect(fake);
    const heard: unknown[] = [];
    client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
    client.setNotificationHandler(
      'notifications/message',
      ({ params }) => void heard.push(params.data),
    );

    const result = await client.callTool(
      { name: 'search', _meta: { 'io.modelcontextprotocol/logLevel': 'info' } },
      { onprogress: ({ progress }) => void heard.push(progress) },
    );

    expect(result).toMatchObject(said('The user chose to decline'));
    expect(heard.slice(0, 2)).toEqual([1, 'Half way']);
  });

  test('actions are plain JSON', async ({ fakeServer }) => {
    const fake = fakeServer({
      tools: paged([add, search]),
      onRequest: [
        { at: { tool: 'search' }, actions: [{ do: 'request', method: 'roots/list' }] },
        { at: { tool: 'add' }, actions: [{ do: 'reorder', ms: 60_000 }] },
      ],
    });
    const client = await connect(fake);
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///work' }] }));

    await client.callTool({ name: 'search' });
    expect(fake.history.find(({ type }) => type === 'answered')).toMatchObject({
      method: 'roots/list',
      result: { roots: [{ uri: 'file:///work' }] },
    });

    let isAnswered = false;
    const first = client.callTool({ name: 'add' }).then(() => (isAnswered = true));
    await expect.poll(() => fake.calls('add')).toHaveLength(1);
    expect(isAnswered).toBe(false);
    await client.callTool({ name: 'search' });
    await first;
  });

  test('each request is there with its _meta and headers', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged([add]) });
    const client = await connect(fake);

    await client.callTool({ name: 'add', _meta: { tenant: 'blue' } });

    const [request] = fake.requests('tools/call');
    expect(request?.params._meta).toMatchObject({ tenant: 'blue' });
    const isHttp = route.wire === 'http' || route.wire === 'sse';
    expect(request?.headers?.['content-type']).toBe(isHttp ? 'application/json' : undefined);
  });

  test.runIf(isLegacy)('the test speaks for the server', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged([add]) });
    const client = await connect(fake);
    const updated: string[] = [];
    client.setNotificationHandler(
      'notifications/resources/updated',
      ({ params }) => void updated.push(params.uri),
    );

    fake.notify('notifications/resources/updated', { uri: 'file:///a' });
    expect(await fake.request('ping')).toEqual({});

    expect(updated).toEqual(['file:///a']);
    await expect(fake.request('no/such')).rejects.toMatchObject({ code: -32601 });
  });

  test('a restart comes back with another catalog', async ({ fakeServer }) => {
    const fake = fakeServer({ tools: paged([add]) });
    const before = await connect(fake);
    const held = fake.hold({ tool: 'add' });
    // On HTTP+SSE the SDK notices a lost stream only by its time-out.
    const lost = before.callTool({ name: 'add' }, route.wire === 'sse' ? { timeout: 500 } : {});
    await held.reached;

    fake.restart({ tools: paged([search]) });

    await expect(lost).rejects.toThrow();
    expect((await (await connect(fake)).listTools()).tools).toEqual([search]);
  });

  const framings: Framing[] = [
    { newline: 'crlf', comments: true, multiline: true, priming: true, retryMs: 10 },
    { terse: true, bom: true, coalesce: true },
  ];
  test.for(route.wire === 'memory' ? [] : framings)(
    'the framing %j',
    async (framing, { fakeServer }) => {
      const fake = fakeServer({
        tools: paged([add]),
        handlers: { add: 'Größe' },
        framing,
        onRequest: [
          { at: { tool: 'add' }, actions: [{ do: 'notify', method: 'notifications/x' }] },
        ],
      });
      expect(await (await connect(fake)).callTool({ name: 'add' })).toMatchObject(said('Größe'));
    },
  );

  test.runIf(isLegacy && route.wire === 'http')('a stream is resumed', async ({ fakeServer }) => {
    const fake = fakeServer({
      tools: paged([search]),
      handlers: { search: 'Found it' },
      framing: { newline: 'crlf', comments: true, resumable: true, retryMs: 10 },
      onRequest: [{ at: { tool: 'search' }, actions: [{ do: 'close-stream' }] }],
    });
    const client = await connect(fake);

    expect(await client.callTool({ name: 'search' })).toMatchObject(said('Found it'));
    expect(fake.requests('GET').some(({ headers }) => headers?.['last-event-id'])).toBe(true);
  });
});
