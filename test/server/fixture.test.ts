import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { nextTurn } from '#clock';
import { judge } from '#judge';
import { paged, parseScenario, rpcError } from '#model';
import { fakeServer, serveStreams } from '#server';
import { connected, modernMeta, started } from './raw.js';

const tools = paged([{ name: 'add', inputSchema: { type: 'object' } }]);
const textOf = ({ result, error }) => error?.message ?? result.content[0].text;

async function caller(scenario) {
  const fake = started({ tools, ...scenario });
  const client = await connected(fake);
  const call = async (args = {}) =>
    textOf(await client.request('tools/call', { name: 'add', arguments: args }));
  return { fake, call, ...client };
}

describe('what could never play is refused', () => {
  const at = (point, ...actions) => ({ onRequest: [{ at: point, actions }] });
  test.each([
    [{ handlers: { ad: () => 'x' } }, 'lists no "ad" among its tools; it has "add"'],
    [{ handlers: { ad: { content: [] } } }, 'lists no "ad"'],
    [{ pagewalk: 1, handlers: { ad: ['x'] } }, 'handlers.ad'],
    [{ promptHandlers: { a: 'x' } }, 'among its prompts'],
    [{ resourceHandlers: { 'a://b': 'x' } }, 'among its resources'],
    [{ handlers: { add: [] } }, 'at least one reply'],
    [{ handlers: { add: 3 } }, 'expected an object or a string'],
    [{ handlers: { add: { $error: { code: 1 } } } }, 'handlers.add.$error.message: missing'],
    [at({}), 'give one of'],
    [at({ tool: 'ad' }), 'onRequest[0].at: the server lists no "ad"'],
    [at({ page: 2 }), 'has a page 2'],
    [at({ page: 1 }, { do: 'close' }, { do: 'wait', ms: 1 }), 'must come last'],
    [at({ page: 1 }, { do: 'close-stream' }), 'needs framing.resumable'],
    [at({ page: 1 }, { do: 'restart', prompts: paged(1) }), 'no prompts list'],
  ])('%j', (scenario, message) => {
    expect(() => fakeServer({ tools, ...scenario } as any)).toThrow(message);
  });

  test('a function outside fakeServer', () => {
    const handlers = { add: ['x', () => 'y'] };
    expect(() => parseScenario({ tools, handlers })).toThrow('handlers.add: a function works only');
    expect(() => parseScenario({ neighbours: [{ tools, handlers }] })).toThrow(
      'neighbours[0].handlers.add',
    );
  });

  test('a hold, a handler or a message for nobody', async () => {
    const fake = started({ tools });
    expect(() => fake.hold({ tool: 'ad' })).toThrow('lists no "ad"');
    expect(() => fake.use({ handlers: { later: 'x' } })).toThrow('lists no "later"');
    expect(() => fake.notify('notifications/x')).toThrow('no client');
    await expect(fake.request('ping')).rejects.toThrow('no client');
    fake.change(paged(['later']));
    fake.use({ handlers: { later: 'x' } });
  });
});

test('a stored scenario keeps a handler for no tool, and a result with a field named error', async () => {
  const add = { error: { code: 1, message: 'x' } };
  const { request } = await caller({ pagewalk: 1, handlers: { gone: {}, add } });
  expect((await request('tools/call', { name: 'add' })).result).toEqual({ content: [], ...add });
});

test('what a function throws or returns', async () => {
  const fail = (thrown) => () => Promise.reject(thrown);
  const add = [
    fail(new Error('Oops')),
    fail(rpcError(1, 'Own')),
    fail(Object.assign(new Error('Coded'), { code: 2 })),
    () => 7,
    () => {},
  ];
  const { call, received } = await caller({ handlers: { add } });
  for (const text of ['The handler failed: Oops', 'Own', 'Coded', 'it returned 7', 'ok'])
    expect(await call()).toContain(text);
  expect(received.slice(1).map(({ error }) => error?.code)).toEqual([
    -32603,
    1,
    2,
    -32603,
    undefined,
  ]);
});

test('an error that JSON-RPC cannot carry is a failure of its handler', async () => {
  const add = [
    () => ({ $error: null }),
    () => Promise.reject(Object.assign(new Error('x'), { code: 1, data: 1n })),
  ];
  const { call } = await caller({ handlers: { add } });
  expect(await call()).toContain('The handler failed: its error: $error');
  expect(await call()).toContain('The handler failed: JSON cannot carry a BigInt');
});

test('use replaces a handler until resetHandlers, and no handler can change the history', async () => {
  const { fake, call } = await caller({ handlers: { add: ['1', '2'] } });
  expect(await call()).toBe('1');
  fake.use({ handlers: { add: (args) => String(++args.n) } });
  expect(await call({ n: 8 })).toBe('9');
  fake.resetHandlers();
  expect(await call()).toBe('1');
  expect(fake.calls()[1]!.arguments).toEqual({ n: 8 });
});

test('a cancelled handler is told so, and its reply is not sent', async () => {
  let signal;
  const add = (_, context) => ((signal = context.signal), context.delay(600_000));
  const { call, transport, received } = await caller({ handlers: { add } });
  void call();
  await transport.send({
    jsonrpc: '2.0',
    method: 'notifications/cancelled',
    params: { requestId: 1 },
  });
  await nextTurn();
  expect([signal.aborted, received.length]).toEqual([true, 1]);
});

test('a request of the server fails when its client leaves', async () => {
  const { fake, transport } = await caller({});
  const answer = fake.request('ping');
  await transport.close();
  await expect(answer).rejects.toThrow('before the client answered ping');
});

test('a notification of the client sets off actions', async () => {
  const actions = [{ do: 'request', method: 'roots/list' }];
  const { received } = await caller({
    onRequest: [{ at: { method: 'notifications/initialized' }, actions }],
  });
  await nextTurn();
  expect(received.at(-1)).toMatchObject({ method: 'roots/list' });
});

test('in 2026-07-28 questions come one after another, each as input_required', async () => {
  const add = async (_, { request }) =>
    JSON.stringify(await Promise.all([request('roots/list'), request('roots/list')]));
  const fake = started({ tools, handlers: { add } });
  const { request } = await connected(fake, '2026-07-28');
  let reply = await request('tools/call', { name: 'add' });
  for (const n of [1, 2]) {
    const { requestState, inputRequests } = reply.result;
    const inputResponses = { [Object.keys(inputRequests)[0]!]: { n } };
    expect((await request('tools/call', { name: 'add', requestState })).error.code).toBe(-32602);
    reply = await request('tools/call', { name: 'add', requestState, inputResponses });
  }
  expect([textOf(reply), fake.calls().length]).toEqual(['[{"n":1},{"n":2}]', 1]);
});

test('a restart at a page loses that page, and the old cursor', async () => {
  const actions = [{ do: 'restart', tools: paged(['c']) }];
  const fake = started({
    tools: paged(['a', 'b'], { cursors: ['2'] }),
    onRequest: [{ at: { page: 2 }, actions }],
  });
  const before = await connected(fake);
  await before.page();
  void before.page('2');
  expect(fake.history.slice(-3)).toMatchObject([
    { type: 'failure', reason: 'reconnect' },
    { type: 'restarted' },
    { type: 'version' },
  ]);
  const after = await connected(fake);
  expect([await after.page('2'), await after.page()]).toEqual([-32602, ['c', undefined]]);
});

test('made-up contents are of the listed type, and the template that fits is chosen', async () => {
  const { request } = await caller({
    resources: paged([{ name: 'a', uri: 'x://a', mimeType: 'image/png' }]),
    resourceTemplates: paged(
      ['u://{id}', 'u://{id}/posts/{post}'].map((uriTemplate) => ({ name: 'u', uriTemplate })),
    ),
    resourceHandlers: { 'u://{id}/posts/{post}': ({ id, post }) => `${id}:${post}` },
  });
  const read = async (uri) => (await request('resources/read', { uri })).result.contents[0];
  expect(Buffer.from((await read('x://a')).blob, 'base64').toString('latin1', 1, 4)).toBe('PNG');
  expect((await read('u://a%20b/posts/2')).text).toBe('a b:2');
  expect((await read('u://%')).text).toBe('The resource u://%.');
});

describe('over HTTP', () => {
  async function post(fake, headers = {}, _meta = {}) {
    const params = { name: 'add', _meta: { ...modernMeta, ..._meta } };
    const response = await fetch(await fake.url(), {
      method: 'POST',
      headers: {
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': 'tools/call',
        'mcp-name': 'add',
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    });
    return Buffer.from(await response.arrayBuffer()).toString();
  }

  test.each([
    [{}, /^event: message\ndata: \{.*\}\n\n$/],
    [{ newline: 'crlf' }, /^event: message\r\ndata: \{.*\}\r\n\r\n$/],
    [{ newline: 'cr', terse: true, bom: true }, /^\uFEFFdata:\{.*\}\r\r$/],
    [{ comments: true }, /^: keep-alive\n\nevent: message\n:.*\ndata: .*\n:.*\n\n$/],
    [{ multiline: true, retryMs: 5 }, /^retry: 5\n\nevent: message\n(data: .*\n){5,}\n$/],
  ])('the framing %j', async (framing, spelling) => {
    expect(await post(started({ tools, framing }))).toMatch(spelling);
  });

  test('credentials are in the history, but not in its JSON', async () => {
    const fake = started({ tools });
    await post(
      fake,
      { authorization: 'Bearer s3cret', 'x-odd': 's3cret' },
      { own: { deep: 's3cret' } },
    );
    expect(fake.requests()).toMatchObject([
      { headers: { 'x-odd': 's3cret' }, params: { _meta: { own: { deep: 's3cret' } } } },
    ]);
    const text = JSON.stringify(fake.history);
    expect(text).not.toContain('s3cret');
    expect(text).toContain('"mcp-method":"tools/call"');
    expect(judge(JSON.parse(text))).toEqual(judge(fake.history));
  });
});

test('coalesce puts the messages of one turn in one chunk', async () => {
  const actions = [{ do: 'log', level: 'info', data: 1 }];
  const fake = started({
    tools,
    framing: { coalesce: true },
    onRequest: [{ at: { method: 'ping' }, actions }],
  });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const chunk = new Promise((resolve) => output.once('data', resolve));
  void serveStreams(fake, input, output);
  input.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  expect(
    String(await chunk)
      .trim()
      .split('\n'),
  ).toHaveLength(2);
});
