import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { check } from '#kit';
import { UsageError, paged, type ClientUnderTest, type Report, type Scenario } from '#model';
import { renderRepro } from '#report';
import { TRICKY_PIECES, finding, report, scratch, trickyText } from './samples.js';
import { zooClient } from './zoo-client.js';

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

function run(code: string, within = '.', flags: string[] = []): Promise<string> {
  const file = write(join(within, `repro-${++files}.mjs`), code);
  return new Promise((resolve) => {
    execFile(process.execPath, [...flags, file], (error, stdout, stderr) =>
      resolve(`exit ${error?.code ?? 0}: ${stdout}${stderr}`),
    );
  });
}

const SHOWS = /^exit 1: [^]*FAULT: /;
const GONE = /^exit 0: /;
const PLACE = /stop\(2, 'Put your client.*/;

/** Runs the file with a client of the zoo in the marked place. */
function runWith(name: string, code: string, route = {}): Promise<string> {
  const zoo = JSON.stringify(new URL('zoo-client.ts', import.meta.url).href);
  const client = `(await import(${zoo})).zooClient(...${JSON.stringify([name, route])})`;
  const filled = code.replace(PLACE, () => `return ${client}.connect(server, []);`);
  return run(filled, '.', ['--import', 'tsx']);
}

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
      expect(code.split('\n').length).toBeLessThan(150);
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
const changed = { do: 'change', ...paged(['b', 'c']) } as const;
const reload: Scenario = { tools, steps: [{ do: 'list' }, changed, { do: 'list' }] };

test.concurrent.each<[string, Scenario | string, string]>([
  [
    'catalog-incomplete/failed-page',
    { tools, faults: [{ type: 'error', at: { page: 2 } }] },
    'retrying',
  ],
  ['catalog-refused/several-pages', { tools }, 'thin'],
  ['catalog-duplicated/served-twice', { tools: paged(['a', 'a']) }, 'thin'],
  [
    'catalog-mixed/ignored-notification',
    { tools, changes: [{ ...paged(['b', 'c']), at: { page: 2 } }] },
    'eager',
  ],
  ['catalog-stale/ignored-notification', reload, 'debouncing'],
  ['cursor-altered/trimmed', { tools: paged(2, { cursors: [' x '] }) }, 'thin'],
  ['walk-unbounded/endless', { tools: { ...tools, endless: true } }, 'thin'],
  ['partial-exposed/mid-walk', { tools }, 'background'],
  ['invalid-output-accepted/after-notification', 'call-after-notification', 'renaming-host'],
  ['tool-metadata-lost/task', 'task-only-tool', 'thin'],
])('%s shows with the bug, and not with a right client', async (id, scenario, right) => {
  const [shown, client] = await found(zooClient(id), id, scenario);
  const code = renderRepro(shown, asOther(client));
  expect(await runWith(id, code)).toMatch(SHOWS);
  expect(await runWith(right, code)).toMatch(GONE);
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
  ['several servers', { scenario: { tools, neighbours: [{ tools }] } }],
  ['share a name', { scenario: { tools: paged(['tool_1', 'tool_1']) } }],
  ['which call', { subject: { list: 'tools' } }],
  ['not shrunk', { known: true }],
  ['earlier connection', { id: 'catalog-phantom/never-served', rule: 'catalog-phantom' }],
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
  const dump = 'return stop(0, JSON.stringify([subject, tools]));';
  const output = await run(code.replace(PLACE, dump));
  const [subject, pages] = JSON.parse(output.replace(GONE, ''));
  expect(subject).toBe(noise);
  expect(pages.pop().tools).toEqual([whole]);
  expect(pages.map((page) => [page.tools[0].name, page.nextCursor])).toEqual(
    texts.map((text) => [text, text]),
  );
});
