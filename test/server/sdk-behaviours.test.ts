// What a maintainer of a client tests besides catalogs, with no other mock server.
import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { paged } from '#model';
import { started } from './raw.js';

const tools = paged([{ name: 'work', inputSchema: { type: 'object' } }]);

function newClient(options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  onTestFinished(() => client.close());
  return client;
}

async function connected(transport, options = {}) {
  const client = newClient(options);
  await client.connect(transport);
  return client;
}

const http = async (fake, options = {}) =>
  new StreamableHTTPClientTransport(new URL(await fake.url()), options);

test('a client takes an older revision, and refuses one that it does not know', async () => {
  const transport = await http(started({ tools, revision: '2025-03-26' }));
  await connected(transport);
  expect(transport.protocolVersion).toBe('2025-03-26');

  const initialize = {
    protocolVersion: '1999-01-01',
    capabilities: {},
    serverInfo: { name: 'old', version: '1' },
  };
  await expect(connected(started({ methods: { initialize } }).transport())).rejects.toThrow(
    '1999-01-01',
  );
});

test('a strict client asks for nothing that the server did not declare', async () => {
  const fake = started({ tools });
  const client = await connected(fake.transport(), { enforceStrictCapabilities: true });
  await expect(client.listPrompts()).rejects.toThrow('does not support prompts');
  expect(fake.requests().map(({ method }) => method)).toEqual([
    'initialize',
    'notifications/initialized',
  ]);
});

test('a request that times out is cancelled', async () => {
  const fake = started({ tools });
  const client = await connected(fake.transport());
  const { cancelled } = fake.hold({ method: 'tools/list' });
  await expect(client.listTools({}, { timeout: 1 })).rejects.toMatchObject({ code: -32001 });
  expect(await cancelled).toContain('timed out');
});

test('an accepted form gets the defaults of its schema', async () => {
  const fake = started({});
  const client = await connected(fake.transport(), {
    capabilities: { elicitation: { form: { applyDefaults: true } } },
  });
  client.setRequestHandler(types.ElicitRequestSchema, () => ({ action: 'accept', content: {} }));
  const requestedSchema = { type: 'object', properties: { size: { type: 'number', default: 4 } } };
  const answer = await fake.request('elicitation/create', { message: 'Size?', requestedSchema });
  expect(answer).toEqual({ action: 'accept', content: { size: 4 } });
});

test('a sampling result that is malformed does not reach the server', async () => {
  const fake = started({});
  const client = await connected(fake.transport(), { capabilities: { sampling: {} } });
  client.setRequestHandler(types.CreateMessageRequestSchema, () => ({ role: 'nobody' }) as any);
  await expect(
    fake.request('sampling/createMessage', { messages: [], maxTokens: 1 }),
  ).rejects.toMatchObject({ code: -32602 });
});

test('the session id and custom headers are on every request, and DELETE ends the session', async () => {
  const fake = started({ tools });
  const transport = await http(fake, { requestInit: { headers: { authorization: 'Bearer abc' } } });
  await (await connected(transport)).listTools();
  const { sessionId } = transport;
  await transport.terminateSession();
  for (const method of ['tools/list', 'DELETE']) {
    expect(fake.requests(method)).toMatchObject([
      { headers: { authorization: 'Bearer abc', 'mcp-session-id': sessionId } },
    ]);
  }
});

test('an HTTP error reaches the caller with its status, and the next request works', async () => {
  const fake = started({
    tools,
    onRequest: [{ at: { tool: 'work' }, actions: [{ do: 'http-status', status: 401 }] }],
  });
  const client = await connected(await http(fake));
  await expect(client.callTool({ name: 'work' })).rejects.toMatchObject({ code: 401 });
  await expect(client.callTool({ name: 'work' })).resolves.toHaveProperty('content');
});

test('a closed GET stream is resumed, with what was sent meanwhile', async () => {
  const fake = started({ tools, framing: { priming: true, resumable: true, retryMs: 5 } });
  const client = await connected(await http(fake));
  const heard: unknown[] = [];
  client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
  fake.notify('notifications/before');
  await fake.request('ping');
  fake.closeStreams();
  fake.notify('notifications/meanwhile');
  await fake.request('ping');
  expect(heard).toEqual(['notifications/before', 'notifications/meanwhile']);
  expect(fake.requests('GET').map(({ headers }) => 'last-event-id' in headers!)).toEqual([
    false,
    true,
  ]);
});

test('a client falls back to HTTP+SSE when its POST gets 405', async () => {
  const fake = started({ tools, revision: '2024-11-05' });
  const url = new URL(await fake.sse());
  await expect(connected(new StreamableHTTPClientTransport(url))).rejects.toMatchObject({
    code: 405,
  });
  const client = await connected(
    new SSEClientTransport(url, { requestInit: { headers: { 'x-team': 'blue' } } }),
  );
  expect((await client.listTools()).tools).toHaveLength(1);
  expect(fake.requests('tools/list')).toMatchObject([{ headers: { 'x-team': 'blue' } }]);
});

test('a call in flight fails when the connection closes', async () => {
  const fake = started({
    tools,
    onRequest: [{ at: { tool: 'work' }, actions: [{ do: 'close' }] }],
  });
  const client = await connected(fake.transport());
  await expect(client.callTool({ name: 'work' })).rejects.toMatchObject({ code: -32000 });
});

test('a client sets the log level, and hears nothing below it', async () => {
  const work = (_, { log }) => ['debug', 'error'].forEach((level) => log(level, level));
  const client = await connected(started({ tools, handlers: { work } }).transport());
  const heard: unknown[] = [];
  client.setNotificationHandler(
    types.LoggingMessageNotificationSchema,
    ({ params }) => void heard.push(params.data),
  );
  await client.setLoggingLevel('warning');
  await client.callTool({ name: 'work' });
  expect(heard).toEqual(['error']);
});

test('a strict client completes an argument and subscribes to a resource', async () => {
  const fake = started({
    resources: paged(['a']),
    methods: {
      'completion/complete': ({ argument }) => ({
        completion: { values: [`${argument.value}thon`] },
      }),
      'resources/subscribe': {},
    },
  });
  const client = await connected(fake.transport(), { enforceStrictCapabilities: true });
  const { completion } = await client.complete({
    ref: { type: 'ref/prompt', name: 'p' },
    argument: { name: 'language', value: 'py' },
  });
  expect(completion.values).toEqual(['python']);
  await client.subscribeResource({ uri: 'pagewalk://items/a' });
  await client.unsubscribeResource({ uri: 'pagewalk://items/a' });
  expect(fake.requests('resources/unsubscribe')).toHaveLength(1);
});

test('a client does without a GET stream or a DELETE that gets 405', async () => {
  const actions = [{ do: 'http-status', status: 405 }];
  const fake = started({
    tools,
    onRequest: ['GET', 'DELETE'].map((method) => ({ at: { method }, actions })),
  });
  const transport = await http(fake);
  const client = await connected(transport);
  const errors: Error[] = [];
  client.onerror = (error) => void errors.push(error);
  await expect.poll(() => fake.requests('GET')).toHaveLength(1);
  await client.listTools();
  const { sessionId } = transport;
  await transport.terminateSession();
  expect(errors).toEqual([]);
  // The server has kept the session.
  expect((await (await connected(await http(fake, { sessionId }))).listTools()).tools).toHaveLength(
    1,
  );
});

test('a client of SDK v2 renews its token after a 401 on the SSE stream', async () => {
  const headers = { 'WWW-Authenticate': 'Bearer scope="read"' };
  const fake = started({
    tools,
    onRequest: [{ at: { method: 'GET' }, actions: [{ do: 'http-status', status: 401, headers }] }],
  });
  let token = 'old';
  const authProvider = {
    token: async () => token,
    onUnauthorized: async ({ response }) =>
      void (token = response.headers.get('www-authenticate').split('"')[1]),
  };
  await connected(new v2.SSEClientTransport(new URL(await fake.sse()), { authProvider }));
  expect(fake.requests('GET').map((request) => request.headers!.authorization)).toEqual([
    'Bearer old',
    'Bearer read',
  ]);
});
