import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it } from 'vitest';
import { EMPTY_CURSOR, fixture, idsIn, project } from './support.js';

const FILES = ['--history', 'history.json', '--json', 'run.json'];
const clientInfo = { name: 'host', version: '1' };
const cursorsIn = (history) =>
  history.filter(({ type }) => type === 'request').map(({ cursor }) => cursor);

describe('on stdio', () => {
  it('writes only the protocol to stdout, and judges at the end of input', async () => {
    const here = project({ 'case.json': EMPTY_CURSOR });
    const serving = here.pagewalk('serve', 'case.json', ...FILES);
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
    for (const message of [
      { id: 1, method: 'initialize', params },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/list' },
    ]) {
      serving.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    }
    serving.stdin.end();
    const { exitCode, stdout, stderr } = await serving;
    expect(stdout.split('\n').map((line) => JSON.parse(line).id)).toEqual([1, 2]);
    expect(stderr).toMatch(/FAIL catalog-incomplete[^]*The wire does not show/);
    expect(cursorsIn(here.json('history.json'))).toEqual([undefined]);
    expect(exitCode).toBe(1);
  });

  it('prints an entry that a host can start from any folder', async () => {
    const here = project({ 'case.json': EMPTY_CURSOR });
    const { stdout } = await here.pagewalk('serve', 'case.json', ...FILES, '--print-config');
    const entry = JSON.parse(stdout).mcpServers.pagewalk;
    const client = new Client(clientInfo);
    await client.connect(new StdioClientTransport({ ...entry, stderr: 'ignore' }));
    const { nextCursor } = await client.listTools();
    await client.listTools({ cursor: nextCursor });
    await client.close();
    expect(cursorsIn(here.json('history.json'))).toEqual([undefined, '']);
    expect(here.json('run.json').rules['catalog-incomplete']).toBe('pass');
  });

  it('gives no pass when no client came', async () => {
    const serving = project().pagewalk('serve', 'empty-cursor');
    serving.stdin.end();
    const { exitCode, stderr } = await serving;
    expect(stderr).toContain('no verdict');
    expect(stderr).not.toContain('PASSED');
    expect(exitCode).toBe(2);
  });
});

describe.skipIf(process.platform === 'win32')('on HTTP', () => {
  it('speaks HTTP+SSE, and writes no credential', async () => {
    const secret = 'hunter2-of-the-test';
    const scenario = { tools: { pages: [{ items: ['a'] }] }, handlers: { unlisted: {} } };
    const here = project({ 'case.json': scenario });
    const serving = here.pagewalk('serve', 'case.json', '--sse', ...FILES);
    const [url] = await once(createInterface({ input: serving.stdout }), 'line');
    const client = new Client(clientInfo);
    const requestInit = { headers: { authorization: `Bearer ${secret}`, 'x-own': 'in-a-header' } };
    await client.connect(new SSEClientTransport(new URL(url), { requestInit }));
    await client.listTools();
    const args = { query: `with ${secret}`, password: 'in-an-argument', city: 'Oslo' };
    await client.callTool({ name: 'a', arguments: args, _meta: { own: 'in-the-meta' } });
    await client.close();
    serving.kill('SIGINT');
    expect((await serving).exitCode).toBe(0);
    expect(here.json('run.json').client.wire).toBe('sse');
    const written = JSON.stringify([here.json('history.json'), here.json('run.json')]);
    expect(written).toContain('Oslo');
    expect(written).not.toMatch(/hunter2|in-a-header|in-an-argument|in-the-meta/);
  });

  it.each([
    ['SIGINT', 'walks', 0, []],
    ['SIGTERM', 'stops', 1, ['catalog-incomplete']],
  ] as const)('prints the URL first, and judges on %s', async (signal, habit, code, rules) => {
    const here = project({ 'case.json': EMPTY_CURSOR });
    const serving = here.pagewalk('serve', 'case.json', '--http', '--print-config', ...FILES);
    serving.stdin.end();
    const [url] = await once(createInterface({ input: serving.stdout }), 'line');
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\//);
    await here.run('node', [fixture('one-shot.mjs'), habit, url]);
    serving.kill(signal);
    const { exitCode, stdout } = await serving;
    expect(JSON.parse(stdout.slice(url.length)).mcpServers.pagewalk.url).toBe(url);
    expect(idsIn(here.json('run.json')).map((id) => id.split('/')[0])).toEqual(rules);
    expect(exitCode).toBe(code);
  });
});
