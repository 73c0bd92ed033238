import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIST_KINDS, type Scenario } from '#model';
import { readScenario } from '#report';
import { fakeServer } from '#server';
import { ROOT, isRunning, project } from './support.js';

const CURSOR = 'private-cursor';
const TOKEN = 'private-token';
/** The list methods of the SDKs refuse the first and strip the second. */
const ODD = { name: 'odd', inputSchema: { type: 'object' }, outputSchema: { type: 'array' }, x: 1 };
const TOOLS = {
  pages: [{ items: ['a', ODD], next: CURSOR }, { items: [], next: '' }, { items: ['b'] }],
};
const onePage = { pages: [{ items: ['one'] }] };
const ALL = { tools: TOOLS, prompts: onePage, resources: onePage, resourceTemplates: onePage };

function serve(scenario: Scenario) {
  const fake = fakeServer(scenario);
  onTestFinished(() => fake.close());
  return fake;
}

function recorder(sdk?: 'sdk' | 'client', files = {}) {
  const folder = project(files);
  if (sdk) {
    const name = `node_modules/@modelcontextprotocol/${sdk}`;
    folder.write('node_modules/@modelcontextprotocol/.keep', '');
    symlinkSync(join(ROOT, name), folder.path(name), 'junction');
  }
  const record = (...args: string[]) => folder.pagewalk('record', '--out', 'out.json', ...args);
  /** Expects exit 2, no file and no secret, and returns the message. */
  async function failure(...args: string[]) {
    const { exitCode, stderr } = await record(...args);
    expect(exitCode).toBe(2);
    expect(stderr).not.toMatch(/private|127\.0\.0\.1|fault in pagewalk/);
    expect(readdirSync(folder.cwd).filter((name) => name.startsWith('out.json'))).toEqual([]);
    return stderr;
  }
  return { ...folder, record, failure };
}

async function commandOf(scenario: Scenario) {
  const { command, args } = await serve(scenario).stdio();
  return ['--', command, ...args];
}

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

/** A stdio server that answers tools/list with what `list` returns. It logs to stdout too. */
const script = (list: string, more = '') => `
  ${more}
  console.log('starting');
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const hello = { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} } } };
    const answer = method === 'initialize' ? hello : method === 'tools/list' && (${list});
    if (answer) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;
const SERVER = ['--', process.execPath, 'server.cjs'];

describe.each(['2025-11-25', '2026-07-28'] as const)('a server of %s', (revision) => {
  test.each([
    ['stdio', undefined, 'json'],
    ['http', 'sdk', 'sse'],
    ['http', 'client', 'json'],
  ] as const)('is recorded over %s (SDK: %s)', async (wire, sdk, replies) => {
    const fake = serve({ ...ALL, revision, replies, splitFrames: true });
    const { record, path, read } = recorder(sdk);
    const { command, args } = await fake.stdio();
    const target = wire === 'http' ? [await fake.url()] : ['--', command, ...args];
    const { exitCode, stderr } = await record(...target);
    expect(stderr).toContain('tools: 3 on 3 pages');
    expect(exitCode).toBe(0);

    const recorded = readScenario(path('out.json'));
    expect(recorded.description).toContain(revision);
    expect(recorded.tools!.pages.map(({ items }) => items.length)).toEqual([2, 0, 1]);
    for (const list of LIST_KINDS) {
      expect(serve(recorded).definitions(list)).toEqual(fake.definitions(list));
    }
    expect(read('out.json')).not.toMatch(/private|"next"|127\.0\.0\.1|relay/);
    expect(fake.cursors('tools')).toEqual([undefined, CURSOR, '']);
    expect(fake.history.map(({ type }) => type)).not.toContain('call');
  });
});

test('--era modern asks a server of both eras for the modern one', async () => {
  const { record, read } = recorder();
  await record('--era', 'modern', ...(await commandOf({ tools: onePage })));
  expect(read('out.json')).toContain('2026-07-28');
});

test('starts again when the list changes during the walk', async () => {
  const pages = [{ items: ['new-1'] }, { items: ['new-2'] }];
  const { record, json } = recorder();
  await record(...(await commandOf({ tools: TOOLS, changes: [{ at: { page: 2 }, pages }] })));
  expect(json('out.json').tools.pages.map(({ items }) => items[0].name)).toEqual([
    'new-1',
    'new-2',
  ]);
});

test('keeps what the registry would refuse: a name twice, and no name', async () => {
  const tools = [{ name: 'a' }, { name: 'a', title: 'again' }, { title: 'nameless' }];
  const server = script(JSON.stringify({ result: { tools } }));
  const { record, json } = recorder(undefined, { 'server.cjs': server });
  await record(...SERVER);
  expect(json('out.json').tools.pages).toEqual([{ items: tools }]);
});

test('leaves out a declared list that the server lacks, and says so', async () => {
  const { record, json } = recorder();
  const { stderr } = await record(
    ...(await commandOf({ resources: onePage, capabilities: { resources: {}, prompts: {} } })),
  );
  expect(stderr).toContain('prompts: left out');
  expect(json('out.json')).not.toHaveProperty('prompts');
});

test('sends headers, and writes nothing if a credential comes back', async () => {
  const echo = { name: 'mine', description: `for ${TOKEN}`, inputSchema: { type: 'object' } };
  const authorizations = { [TOKEN]: { tools: { pages: [{ items: [echo] }] } } };
  const url = await serve({ tools: onePage, authorizations }).url();
  const { failure } = recorder('sdk');
  expect(await failure(url, '--header', `Authorization: Bearer ${TOKEN}`)).toContain(
    'Text from the header authorization is in:\n    tools, page 1, item 1: "mine"',
  );
});

test('writes nothing if an argument or a part of the URL comes back', async () => {
  const server = script(`{ result: { tools: [{ name: 'a', title: process.argv[3] }] } }`);
  const { failure } = recorder('sdk', { 'server.cjs': server });
  expect(await failure(...SERVER, '--api-key', TOKEN)).toContain('--allow arg:3');
  const echo = { name: 'a', title: 'private word' };
  const url = await serve({ tools: { pages: [{ items: [echo] }] } }).url();
  expect(await failure(`${url}?k=private%20word`)).toContain('--allow url:query');
});

test('passes the environment to a quoted command, and keeps what is allowed unchanged', async () => {
  vi.stubEnv('POSTGRES_PASSWORD', 'postgres');
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = script(
    `{ result: { tools: [{ name: process.env.POSTGRES_PASSWORD + '_query' }] } }`,
  );
  const { pagewalk, failure } = recorder(undefined, { 'my server.cjs': server });
  const command = `"${process.execPath}" "my server.cjs"`;
  const message = await failure(command);
  expect(message).not.toContain('postgres');
  const advice = /add (--allow .*)/.exec(message)![1]!.split(' ');
  const { stdout } = await pagewalk('record', command, '--out', '-', ...advice);
  expect(JSON.parse(stdout).tools.pages[0].items).toEqual([{ name: 'postgres_query' }]);
});

test.each([
  [['record', '--out', 'x', 'a', `--headers=X-Any: ${TOKEN}`], "option '--headers=…'"],
  [['record', '--out', 'x', 'a', `-H${TOKEN}`], "option '-H…'"],
  [['record', '--timeout', `Authorization: Bearer ${TOKEN}`], 'Expected a whole number'],
  [['check', '--command', `no-such-program --token ${TOKEN}`], 'no-such-program'],
  [['check', '--client', `https://me:${TOKEN}@a.test/mcp`], 'no such file'],
  [[`API_KEY=${TOKEN}`, 'record'], 'unknown command'],
])('no usage error repeats a secret (%#)', async (args, cause) => {
  const { exitCode, stderr } = await project().pagewalk(...args);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('private');
  expect(exitCode).toBe(2);
});

test('replaces a file only with --force, and only after a whole recording', async () => {
  const { record, read } = recorder(undefined, { 'out.json': 'precious' });
  const good = await commandOf({ tools: onePage });
  expect((await record(...good)).stderr).toContain('add --force');
  const failing = await commandOf({ tools: TOOLS, faults: [{ type: 'error', at: { page: 2 } }] });
  expect((await record('--force', ...failing)).stderr).toContain('tools/list: page 2 failed');
  expect(read('out.json')).toBe('precious');
  await record('--force', ...good);
  expect(read('out.json')).toContain('"one"');
});

test.each([
  [`{ error: { code: -32602, message: '${CURSOR}' } }`, 'page 1 failed with -32602'],
  [`{ result: { tools: ['a'] } }`, 'page 1 has an item that is not an object'],
  [`{ result: { tools: [], nextCursor: 7 } }`, 'a nextCursor that is not a string'],
  [`{ result: { tools: [], nextCursor: '${CURSOR}' } }`, 'no end after 20000 requests'],
  [`{ result: { tools: [], pad: 'x'.repeat(2 ** 20), nextCursor: '' } }`, 'more than 32 MiB'],
  ['process.exit(3)', 'tools/list: the server exited with code 3'],
])('fails on a server that answers %s', async (list, cause) => {
  const { failure } = recorder(undefined, { 'server.cjs': script(list) });
  expect(await failure(...SERVER)).toContain(cause);
});

describe('a server that stays, and has a child', () => {
  const stubborn = `
    const idle = 'setInterval(() => {}, 1000)';
    eval(idle);
    const child = require('node:child_process').spawn(process.execPath, ['-e', idle]);`;
  const tell = `require('node:fs').writeFileSync('pids', JSON.stringify([process.pid, child.pid]))`;
  const expectEnded = (pids: number[]) =>
    vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 30_000);

  test('is ended after a recording', async () => {
    const server = script(`${tell}, { result: { tools: [] } }`, stubborn);
    const { record, json } = recorder(undefined, { 'server.cjs': server });
    expect((await record(...SERVER)).exitCode).toBe(0);
    await expectEnded(json('pids'));
  });

  test.skipIf(process.platform === 'win32')(
    'is ended by Ctrl-C, which writes nothing',
    async () => {
      const { record, json, path } = recorder(undefined, { 'server.cjs': script(tell, stubborn) });
      const running = record(...SERVER);
      const pids = await vi.waitFor(() => json('pids'), 60_000);
      running.kill('SIGINT');
      expect((await running).exitCode).toBe(130);
      expect(existsSync(path('out.json'))).toBe(false);
      await expectEnded(pids);
    },
  );
});

test('gives up on a silent server', async () => {
  const url = await listen(() => {});
  expect(await recorder('sdk').failure(url, '--timeout', '300')).toContain('no end after 300 ms');
});

test.each(['sdk', 'client'] as const)(
  'names the status of a refusal, and nothing that the server said (%s)',
  async (sdk) => {
    const url = await listen((request, response) => response.writeHead(401).end(request.url));
    expect(await recorder(sdk).failure(`${url}?k=${TOKEN}`)).toContain(
      'HTTP 401; give credentials',
    );
  },
);

test('takes no header to another origin', async () => {
  const elsewhere = vi.fn<RequestListener>((_request, response) => response.end());
  const location = await listen(elsewhere);
  const url = await listen((_request, response) => response.writeHead(307, { location }).end());
  const message = await recorder('sdk').failure(url, '--header', `X-Key: ${TOKEN}`);
  expect(message).toContain('a redirect');
  expect(elsewhere).not.toHaveBeenCalled();
});

test('refuses wrong usage before it sends anything', async () => {
  const listener = vi.fn<RequestListener>();
  const url = await listen(listener);
  const { failure } = recorder();
  expect(await failure(url)).toContain('npm install @modelcontextprotocol/sdk');
  expect(await failure(url, '--header', TOKEN)).toContain('--header number 1');
  expect(await failure(url.replace('//', `//me:${TOKEN}@`))).toContain('not in the URL');
  expect(await failure('--header', 'A: b', ...SERVER)).toContain('goes with a URL');
  expect(await failure('no-such-private-command')).toMatch(/cannot be started \(ENOENT\)|exited/);
  expect(listener).not.toHaveBeenCalled();
});
