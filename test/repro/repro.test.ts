import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { check } from '#kit';
import { UsageError, paged, type ClientUnderTest, type Report, type Scenario } from '#model';
import { renderRepro } from '#repro';
import { TRICKY_PIECES, finding, report, scratch, trickyText } from '../report/samples.js';
import { zooClient } from '../report/zoo-client.js';
import { faultyClients } from '../zoo/index.js';
import { PLACE, play } from './play.js';

const { folder, write } = scratch();
let files = 0;

/** A project that has these packages of the repository, under the SDK's names, and nothing else. */
function project(name: string, packages: Record<string, string>): string {
  for (const [alias, installed] of Object.entries(packages)) {
    const link = join(folder, name, 'node_modules', '@modelcontextprotocol', alias);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join('node_modules', installed)), link, 'junction');
  }
  return name;
}

const OLD = project('old', { sdk: '@modelcontextprotocol/sdk', client: 'client200' });
const NEW = project('new', { client: '@modelcontextprotocol/client' });

function run(code: string, within = '.'): Promise<string> {
  const file = write(join(within, `repro-${++files}.mjs`), code);
  return new Promise((resolve) => {
    execFile(process.execPath, [file], (error, stdout, stderr) =>
      resolve(`exit ${error?.code ?? 0}: ${stdout}${stderr}`),
    );
  });
}

const SHOWS = /^exit 1: [^]*FAULT: /;
const GONE = /^exit 0: /;

async function found(client: ClientUnderTest, id: string, scenario: Scenario | string) {
  const { findings, client: seen } = await check(client, { scenarios: [scenario], settleMs: 700 });
  const shown = findings.find((one) => one.id === id || one.rule === id);
  expect(shown, findings.map((one) => one.id).join()).toBeDefined();
  return [shown!, seen] as const;
}

const asOther = (client: Report['client']) => ({ ...client, name: 'my client' });

describe.concurrent('with the SDK alone', () => {
  test.each(['memory', 'http', 'stdio'] as const)(
    'the eviction on 1.30.0 over %s',
    async (wire) => {
      const sdk = await builtInClient('sdk');
      const [eviction, seen] = await found(sdk, finding().id, { tools: paged(2) });
      const client = { ...seen, wire };
      const code = renderRepro(eviction, client);
      expect(await run(code, OLD)).toMatch(SHOWS);
      expect(code).not.toMatch(/from '(?!node:|@modelcontextprotocol\/sdk\/)/);
      expect(code.split('\n').length).toBeLessThan(wire === 'memory' ? 110 : 175);
      expect(await run(renderRepro(eviction, { ...client, name: 'sdk-v2' }), NEW)).toMatch(GONE);
    },
  );

  test.each(['legacy', 'modern'] as const)('the repeated cursor of 2.0.0, %s', async (era) => {
    const sdk = await builtInClient('sdk-v2', { package: 'client200', era });
    const tools = paged(3, { cursors: ['same', 'same'] });
    const code = renderRepro(
      ...(await found(sdk, 'catalog-incomplete/repeated-cursor', { tools })),
    );
    expect(code.includes('server/discover')).toBe(era === 'modern');
    expect(await run(code, OLD)).toMatch(SHOWS);
    expect(await run(code, NEW)).toMatch(GONE);
  });

  test('the listChanged option of 1.30.0, which reloads one page', async () => {
    const sdk = await builtInClient('sdk', { listChanged: true });
    const steps = [{ do: 'list' }, { do: 'change', ...paged(['b', 'c']) }, { do: 'list' }] as const;
    const scenario = { tools: paged(2), steps: [...steps] };
    const [cut, client] = await found(sdk, 'catalog-incomplete', scenario);
    expect(await run(renderRepro(cut, client), OLD)).toMatch(SHOWS);
    expect(await run(renderRepro(cut, { ...client, name: 'sdk' }), OLD)).toMatch(GONE);
  });
});

const tools = paged(2);

// test/zoo/faulty.test.ts runs the file of every faulty client. These fixes take more care.
test.concurrent.each([
  ['catalog-incomplete/failed-page', 'retrying'],
  ['catalog-incomplete/unanswered-page', 'eager'],
  ['catalog-incomplete/repeated-cursor', 'doubting'],
  ['catalog-mixed/ignored-notification', 'eager'],
  ['catalog-stale/overtaken', 'racing'],
  ['catalog-stale/ttl-expired', 'page-caching'],
  ['invalid-output-accepted/after-notification', 'renaming-host'],
  ['invalid-output-accepted/stale-validator', 'minimal'],
  ['valid-output-rejected/error-result', 'strict'],
])('the file for %s passes the %s client', async (id, right) => {
  const { shownBy, route, create } = faultyClients.find((faulty) => faulty.id === id)!;
  const code = renderRepro(...(await found(create(), id, shownBy)));
  expect(await play(code, zooClient(right, route))).toMatch(GONE);
});

test('reloads on a timer are no storm', async () => {
  const id = 'relist-storm/burst';
  const steps = [{ do: 'list' }, { do: 'change', ...tools, announce: 20 }] as const;
  const [storm, client] = await found(zooClient(id), id, { tools, steps: [...steps] });
  const code = renderRepro({ ...storm, scenario: { tools, steps: [...steps] } }, client);
  const verdicts = await Promise.all([id, 'polling'].map((name) => play(code, zooClient(name))));
  expect(verdicts).toEqual([expect.stringMatching(SHOWS), expect.stringMatching(GONE)]);
});

test('a client that keeps the entries of an earlier connection shows its phantom', async () => {
  const entries = new Map();
  const leaking: ClientUnderTest = {
    name: 'leaking',
    async connect(server) {
      const connection = await zooClient('thin').connect(server, []);
      async function list(kind) {
        for (const entry of (await connection.list(kind)) as any[]) entries.set(entry.name, entry);
        return [...entries.values()];
      }
      return { list, close: () => connection.close() };
    },
  };
  const phantom = finding('catalog-phantom/never-served', {
    scenario: { tools },
    subject: { list: 'tools' },
  });
  expect(await play(renderRepro(phantom, asOther(report().client)), leaking)).toMatch(SHOWS);
});

test.concurrent.each([
  ['throw new Error("late")', SHOWS],
  ['process.exit(0)', SHOWS],
  ['0', GONE],
])('a crash is told from its absence: %s', async (late, verdict) => {
  const crash = finding('client-crashed/exit', { subject: { list: 'tools' } });
  const client = `return { list: () => (setTimeout(() => { ${late} }), []), close() {} };`;
  expect(await run(renderRepro(crash, asOther(report().client)).replace(PLACE, client))).toMatch(
    verdict,
  );
});

const call = { tool: 'tool_1', arguments: {}, result: { structuredContent: {} } };
const eviction = finding(undefined, { subject: { list: 'tools', call } });

test('a missing or broken client is no pass', async () => {
  const code = renderRepro(eviction, asOther(report().client));
  expect(await run(code)).toMatch(/^exit 2: Put your client/);
  for (const body of [
    'throw new Error("typo");',
    'return {};',
    'return { list: () => [], call() {} };',
  ]) {
    expect(await run(code.replace(PLACE, body))).toMatch(/^exit 2: /);
  }
});

test.each([
  ['authorizations', { scenario: { tools, authorizations: { token: { tools } } } }],
  ['200 states', { scenario: { tools, faults: [{ type: 'error', at: { page: 1 }, times: 500 }] } }],
  ['which call', { subject: { list: 'tools' } }],
  ['onRequest', { scenario: { tools, onRequest: [{ at: { page: 1 }, actions: [] }] } }],
  ['framing', { scenario: { tools, framing: {} } }],
  ['not shrunk', { known: true }],
  ['stop the file', { id: 'client-hung/spinning', rule: 'client-hung' }],
] as const)('refuses: %s', (cause, fields) => {
  const render = () => renderRepro({ ...eviction, ...(fields as object) }, report().client);
  expect(render).toThrow(UsageError);
  expect(render).toThrow(cause);
});

test('any text stays data in the code', async () => {
  const texts = [
    ...new Set([...TRICKY_PIECES, ...fc.sample(trickyText, { seed: 1, numRuns: 200 })]),
  ];
  const noise = `${texts.join('')}\nprocess.exit(7)`;
  const whole = JSON.parse(`{"name":"whole","__proto__":{"a":1},${JSON.stringify(noise)}:1}`);
  const scenario = { tools: paged([...texts, whole], { cursors: texts }) };
  const fields = {
    message: noise,
    scenario,
    subject: { list: 'tools', call: { ...call, tool: noise } },
  };
  const code = renderRepro(finding('tool-uncallable/odd-name', fields), {
    ...report().client,
    name: noise,
  });
  const dump = `const fetched = [];
    const transport = server.transport();
    transport.onmessage = ({ result }) => {
      fetched.push(result);
      if (result.nextCursor === undefined) stop(0, JSON.stringify([name, fetched]));
      transport.send({ id: 1, method: 'tools/list', params: { cursor: result.nextCursor } });
    };
    transport.send({ id: 1, method: 'tools/list' });
    return new Promise(() => {});`;
  const output = await run(code.replace(PLACE, dump));
  const [subject, pages] = JSON.parse(output.replace(GONE, ''));
  expect(subject).toBe(noise);
  expect(pages.pop().tools).toEqual([whole]);
  expect(pages.map((page) => [page.tools[0].name, page.nextCursor])).toEqual(
    texts.map((text) => [text, text]),
  );
});

test('refuses a wire that the file has no server for', () => {
  expect(() => renderRepro(eviction, { ...report().client, wire: 'sse' })).toThrow('the sse wire');
});
