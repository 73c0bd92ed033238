import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { META, paged } from '#model';
import { serveStreams } from '#server';
import { modernMeta, started } from './raw.js';

const tools = paged(2);
const rpc = (method, params = {}) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const initialize = rpc('initialize', { protocolVersion: '2025-11-25' });

function send(url, body, headers = {}, method = 'POST'): Promise<any> {
  return new Promise((resolve, reject) => {
    const request = httpRequest(url, { method, headers, agent: false }, (response) => {
      text(response).then(
        (reply) => resolve({ status: response.statusCode, headers: response.headers, body: reply }),
        reject,
      );
    });
    request.on('error', reject).end(body);
  });
}

const sessionAt = async (url) => ({
  'mcp-session-id': (await send(url, initialize)).headers['mcp-session-id'],
});

function sendModern(url, method, params = {}, headers = {}) {
  return send(url, rpc(method, { _meta: modernMeta, ...params }), {
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': method,
    ...headers,
  });
}

const outcome = ({ status, body }) => [status, JSON.parse(body).error?.code];

describe('HTTP', () => {
  test("listens on loopback, and keeps out other origins, hosts and cases' clients", async () => {
    const [url, otherUrl] = await Promise.all([started({ tools }).url(), started({ tools }).url()]);
    expect(new URL(url).hostname).toBe('127.0.0.1');
    expect((await send(url, initialize, { origin: 'http://localhost:3000' })).status).toBe(200);
    for (const headers of [
      { origin: 'https://example.test' },
      { origin: 'null' },
      { origin: 'http://localhost.example.test' },
      { host: 'example.test' },
    ]) {
      expect((await send(url, initialize, headers)).status).toBe(403);
    }
    expect((await send(new URL(new URL(otherUrl).pathname, url), initialize)).status).toBe(404);
  });

  test('keeps sessions before 2026-07-28', async () => {
    const url = await started({
      tools,
      faults: [{ type: 'expire-session', at: { page: 2 } }],
    }).url();
    const session = await sessionAt(url);
    const status = async (body, headers: object = session, method?) =>
      (await send(url, body, headers, method)).status;
    expect(await status('{"jsonrpc":"2.0","method":"notifications/initialized"}')).toBe(202);
    expect(await status(rpc('tools/list'), {})).toBe(400);
    expect(
      await status(rpc('tools/list'), { ...session, 'mcp-protocol-version': '1999-01-01' }),
    ).toBe(400);
    expect([
      await status(rpc('tools/list')),
      await status(rpc('tools/list', { cursor: 'p2' })),
      await status(rpc('ping')),
    ]).toEqual([200, 404, 404]);
    const renewed = await sessionAt(url);
    expect(
      JSON.parse((await send(url, rpc('tools/list', { cursor: 'p2' }), renewed)).body).error.code,
    ).toBe(-32602);
    expect([
      await status('', renewed, 'DELETE'),
      await status(rpc('ping'), renewed),
      await status('', {}, 'GET'),
    ]).toEqual([200, 404, 405]);
  });

  test('holds a 2026-07-28 request to its headers', async () => {
    const inputSchema = {
      type: 'object',
      properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
    };
    const url = await started({ tools: paged([{ name: 'a', inputSchema }]) }).url();
    const call = async (headers) =>
      (await sendModern(url, 'tools/call', { name: 'a', arguments: { region: 'é' } }, headers))
        .status;
    const right = { 'mcp-name': 'a', 'mcp-param-region': '=?base64?w6k=?=' };
    expect(await call(right)).toBe(200);
    for (const wrong of [
      { 'mcp-name': 'b' },
      { 'mcp-param-region': 'e' },
      { 'mcp-method': 'ping' },
      { 'mcp-protocol-version': '2025-11-25' },
    ]) {
      expect(await call({ ...right, ...wrong })).toBe(400);
    }
    expect((await sendModern(url, 'ping')).status).toBe(404);
  });

  test.each([undefined, '2026-07-28'])(
    'a modern request without its _meta gets 400 and -32602 (pinned: %s)',
    async (revision) => {
      const versionless = { [META.clientCapabilities]: {} };
      for (const _meta of [undefined, {}, versionless, { [META.protocolVersion]: 7 }]) {
        // Each is the first request of its server, so that no earlier one has told the era.
        const fresh = () => started({ tools, revision }).url();
        const replies = [
          await send(await fresh(), rpc('server/discover', { _meta })),
          await sendModern(await fresh(), 'server/discover', { _meta }),
          await sendModern(await fresh(), 'tools/list', { _meta }),
          await sendModern(await fresh(), 'subscriptions/listen', { _meta }),
        ];
        expect(replies.map(outcome)).toEqual(replies.map(() => [400, -32602]));
      }
    },
  );

  test('initialize is no method of a request whose _meta says 2026-07-28', async () => {
    const url = await started({ tools }).url();
    expect(outcome(await sendModern(url, 'initialize'))).toEqual([404, -32601]);
    // A client that falls back may still have the header of its probe.
    const fallback = await send(url, initialize, { 'mcp-protocol-version': '2026-07-28' });
    expect(JSON.parse(fallback.body).result.protocolVersion).toBe('2025-11-25');
  });

  test('a mirrored header must be well-formed, and not only decode to the value', async () => {
    const properties = {
      text: { type: 'string', 'x-mcp-header': 'Text' },
      size: { type: 'integer', 'x-mcp-header': 'Size' },
    };
    const tool = { name: 'Hello', inputSchema: { type: 'object', properties } };
    const url = await started({ tools: paged([tool]) }).url();
    const call = async (args, headers) => {
      const params = { name: 'Hello', arguments: args };
      return outcome(
        await sendModern(url, 'tools/call', params, { 'mcp-name': 'Hello', ...headers }),
      );
    };
    const [served, refused] = [
      [200, undefined],
      [400, -32020],
    ];
    const right = '=?base64?SGVsbG8=?=';
    expect(await call({ text: 'Hello' }, { 'mcp-name': right, 'mcp-param-text': right })).toEqual(
      served,
    );
    for (const payload of ['SGVsbG8', 'SGVs!!!bG8=', 'SGVs bG8=', 'SGVsbG8==', 'SGVsbG8=AA']) {
      const malformed = `=?base64?${payload}?=`;
      expect(await call({ text: 'Hello' }, { 'mcp-param-text': malformed })).toEqual(refused);
      expect(await call({}, { 'mcp-param-text': malformed })).toEqual(refused);
      expect(await call({}, { 'mcp-name': malformed })).toEqual(refused);
    }
    expect(await call({ text: '???' }, { 'mcp-param-text': '=?base64?Pz8_?=' })).toEqual(refused);
    expect(await call({ text: '\ufffd' }, { 'mcp-param-text': '=?base64?/w==?=' })).toEqual(
      refused,
    );
    expect(await call({ text: '' }, { 'mcp-param-text': '=?base64??=' })).toEqual(served);
    expect(await call({ size: 16 }, { 'mcp-param-size': '16.0' })).toEqual(served);
    expect(await call({ size: 16 }, { 'mcp-param-size': '0x10' })).toEqual(refused);
    expect(await call({ size: 0 }, { 'mcp-param-size': '' })).toEqual(refused);
  });

  test('binds lists and cursors to a bearer token, which it never records', async () => {
    const fake = started({
      tools,
      authorizations: { 'token-of-admin': { tools: paged(2, { prefix: 'admin' }) } },
    });
    const url = await fake.url();
    const list = async (token, cursor?) =>
      JSON.parse(
        (await sendModern(url, 'tools/list', { cursor }, { authorization: `Bearer ${token}` }))
          .body,
      );
    const { result } = await list('token-of-admin');
    expect(result.tools[0].name).toBe('admin_1');
    expect((await list('token-of-guest', result.nextCursor)).error.code).toBe(-32602);
    expect((await list('token-of-admin', result.nextCursor)).result.tools[0].name).toBe('admin_2');
    expect((await list('token-of-guest')).result.tools[0].name).toBe('tool_1');
    expect(JSON.stringify(fake.history)).not.toContain('token-of');
  });

  test('streams replies and plays its faults', async () => {
    const faults = [
      { type: 'http-status', status: 429 },
      { type: 'drop-stream' },
      { type: 'close' },
    ].map((fault) => ({ ...fault, at: { page: 1 } }));
    const url = await started({ tools, faults, replies: 'sse' }).url();
    const list = () => sendModern(url, 'tools/list');
    expect(await list()).toMatchObject({ status: 429, headers: { 'retry-after': '0' } });
    expect((await list()).body).not.toMatch(/\n\n$/);
    await expect(list()).rejects.toThrow(/hang up|ECONNRESET/);
    expect(await list()).toMatchObject({
      headers: { 'content-type': 'text/event-stream' },
      body: expect.stringMatching(/^event: message\ndata: \{.*tool_1.*\}\n\n$/),
    });
  });

  test("gives bad frames the protocol's error", async () => {
    const url = await started({ tools }).url();
    const session = await sessionAt(url);
    const errorFor = async (body) =>
      send(url, body, session).then((reply) => [reply.status, JSON.parse(reply.body).error.code]);
    expect(await errorFor('{"jsonrpc":')).toEqual([400, -32700]);
    expect(await errorFor('['.repeat(100_000) + ']'.repeat(100_000))).toEqual([400, -32700]);
    expect(await errorFor('{"jsonrpc":"2.0","id":{},"method":"ping"}')).toEqual([400, -32600]);
    expect(await errorFor(`[${rpc('ping')}]`)).toEqual([400, -32600]);
    expect(await errorFor(' '.repeat(17 * 2 ** 20))).toEqual([413, -32600]);
  });
});

describe('stdio', () => {
  test('the relay serves, and ends with its server or its input', async () => {
    const fake = started({ tools });
    const { command, args } = await fake.stdio();
    expect(
      JSON.parse((await execa(command, args, { input: `${rpc('ping')}\r\n\n` })).stdout),
    ).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
    const relay = spawn(command, args);
    relay.stdin.write(`${rpc('ping')}\n`);
    await once(relay.stdout, 'data');
    await Promise.all([once(relay, 'exit'), fake.close()]);
  });

  test("a relay with another case's key gets nothing", async () => {
    const [own, other] = await Promise.all([
      started({ tools }).stdio(),
      started({ tools }).stdio(),
    ]);
    const { stdout } = await execa(own.command, own.args.with(2, other.args[2]!), {
      input: `${rpc('ping')}\n`,
      reject: false,
    });
    expect(stdout).toBe('');
  });

  test('any bytes, cut anywhere, leave the next line working', async () => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    void serveStreams(started({ tools }), input, output);
    const lines = createInterface({ input: output })[Symbol.asyncIterator]();
    const survives = async (noise, cut) => {
      const bytes = Buffer.concat([
        noise,
        Buffer.from('\n{"jsonrpc":"2.0","id":"页","method":"ping"}\n'),
      ]);
      input.write(bytes.subarray(0, bytes.length - cut));
      input.write(bytes.subarray(bytes.length - cut));
      let reply = JSON.parse((await lines.next()).value);
      while (reply.error) reply = JSON.parse((await lines.next()).value);
      expect(reply).toEqual({ jsonrpc: '2.0', id: '页', result: {} });
    };
    await fc.assert(fc.asyncProperty(fc.uint8Array({ maxLength: 200 }), fc.nat(40), survives), {
      seed: 1,
    });
    await survives(Buffer.alloc(17 * 2 ** 20, 'x'), 0);
  });

  test('a split frame is cut inside a character', async () => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const chunks: Buffer[] = [];
    output.on('data', (chunk) => chunks.push(chunk));
    const served = serveStreams(
      started({ tools: paged(['页']), splitFrames: true }),
      input,
      output,
    );
    input.end(`${rpc('tools/list')}\n`);
    await served;
    expect(chunks.map(String).join('')).toContain('\ufffd');
    expect(JSON.parse(Buffer.concat(chunks).toString()).result.tools[0].name).toBe('页');
  });
});

test('after close nothing keeps the process alive, whatever is still connected', async () => {
  const script = `
    import { fakeServer } from 'pagewalk';
    const fake = fakeServer({ tools: { pages: [] } });
    const url = await fake.url();
    const opened = await fetch(url, { method: 'POST', body: ${JSON.stringify(initialize)} });
    await fetch(url, { headers: { 'mcp-session-id': opened.headers.get('mcp-session-id') } });
    void fake.stdio();
    await fake.close();
    await fake.url().catch((error) => console.log(error.message));`;
  expect((await execa(process.execPath, ['--input-type=module', '-e', script])).stdout).toBe(
    'this fake server is closed',
  );
});
