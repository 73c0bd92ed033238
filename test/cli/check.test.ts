import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { EMPTY_CURSOR, TWO_PAGES, idsIn, project, replaysIn, thinAdapter } from './support.js';

const ID = 'catalog-incomplete/empty-cursor';
const SAVED = '.pagewalk/catalog-incomplete.empty-cursor.json';
const ADAPTER = "the client's $HOME.mjs";
const FUZZ = ['--no-corpus', '--runs', '40'];

/** A project whose client takes the cursor "" for the end. */
function faulty() {
  const here = project({
    [ADAPTER]: thinAdapter('{ isEnd: (cursor) => !cursor }'),
    'bad.json': EMPTY_CURSOR,
  });
  const check = (...args: string[]) => here.pagewalk('check', '--client', ADAPTER, ...args);
  return { ...here, check };
}

it('passes a right client quietly, and leaves no file', async () => {
  const here = project({ 'adapter.mjs': thinAdapter() });
  const { exitCode, stdout, stderr } = await here.pagewalk(
    'check',
    '--client',
    'adapter.mjs',
    ...FUZZ,
  );
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(/^PASSED/m);
  expect(existsSync(here.path('.pagewalk'))).toBe(false);
});

describe('a finding', () => {
  it('goes into every report, with a command that replays it', async () => {
    const here = faulty();
    const run = await here.check(
      ...FUZZ,
      '--json',
      'out/run.json',
      '--junit',
      'run.xml',
      '--html',
      'run.html',
    );
    expect(run.exitCode).toBe(1);
    for (const file of ['out/run.json', 'run.xml', 'run.html'])
      expect(here.read(file)).toContain(ID);
    const line = replaysIn(run.stdout).find((replay) => replay.includes('empty-cursor'))!;
    const before = here.read(SAVED);
    const replay = await here.paste(line);
    expect(replay.stdout).toContain(`FAIL ${ID}`);
    expect(replay.exitCode).toBe(1);
    expect(replaysIn(replay.stdout)).toEqual([line]);
    expect(here.read(SAVED)).toBe(before);
  });

  it('never replaces the scenario file that showed it', async () => {
    const here = faulty();
    const edited = JSON.stringify({
      tools: { pages: [{ items: ['a', 'b', 'c'], next: '' }, { items: ['d', 'e'] }] },
    });
    here.write(SAVED, `\ufeff${edited}\r\n\r\n`);
    const { stdout } = await here.check('--scenario', SAVED);
    expect(here.read(SAVED)).toBe(`\ufeff${edited}\r\n\r\n`);
    expect((await here.paste(replaysIn(stdout)[0]!)).stdout).toContain(`FAIL ${ID}`);
  });

  it('follows --rule, and so does its replay', async () => {
    const here = faulty();
    const warned = await here.check('--scenario', 'bad.json', '--rule', 'catalog-incomplete=warn');
    expect(warned.exitCode).toBe(0);
    expect((await here.paste(replaysIn(warned.stdout)[0]!)).stdout).toContain(`WARN ${ID}`);
  });

  it('becomes a stand-alone file, from a report or from its scenario', async () => {
    const here = faulty();
    await here.check('--scenario', 'bad.json', '--json', 'run.json');
    const fromReport = await here.pagewalk('repro', 'run.json', ID);
    expect(fromReport.stdout).toContain(ID);
    await here.pagewalk('repro', 'bad.json', '--client', ADAPTER, '-o', 'repro.mjs');
    expect(here.read('repro.mjs').trimEnd()).toBe(fromReport.stdout);
    const unknown = await here.pagewalk('repro', 'run.json', 'catalog-stale');
    expect(unknown.stderr).toContain(`name one of these findings:\n  ${ID}`);
    expect(unknown.exitCode).toBe(2);
  });

  it('replaces an edited reproduction only with --force', async () => {
    const here = faulty();
    await here.check('--scenario', 'bad.json', '--json', 'run.json');
    here.write('repro.mjs', 'my edits');
    const refused = await here.pagewalk('repro', 'run.json', ID, '-o', 'repro.mjs');
    expect(refused.stderr).toContain('the file exists; add --force');
    expect([refused.exitCode, here.read('repro.mjs')]).toEqual([2, 'my edits']);
    await here.pagewalk('repro', 'run.json', ID, '-o', 'repro.mjs', '--force');
    expect(here.read('repro.mjs')).toContain(ID);
  });
});

it('writes the JSON of a serial run with --jobs, and with shards and merge', async () => {
  const here = faulty();
  const plan = [...FUZZ, '--seed', '7', '--scenario', 'empty-cursor'];
  await here.check(...plan, '--json', 'serial.json');
  expect(idsIn(here.json('serial.json'))).toContain(ID);

  const jobs = await here.check(...plan, '--jobs', '3', '--json', '-');
  expect(`${jobs.stdout}\n`).toBe(here.read('serial.json'));

  for (const at of [1, 2, 3])
    await here.check(...plan, '--shard', `${at}/3`, '--json', `${at}.json`);
  const merged = await here.pagewalk(
    'merge',
    '3.json',
    '1.json',
    '2.json',
    '--json',
    'merged.json',
  );
  expect(merged.stderr).toBe('');
  expect(here.read('merged.json')).toBe(here.read('serial.json'));
  expect(merged.exitCode).toBe(1);
  expect((await here.pagewalk('merge', '1.json', '2.json')).stderr).toContain('3/3 is missing');
});

it('reports the seed that --seed random chose', async () => {
  const here = faulty();
  const few = ['--no-corpus', '--runs', '3', '--json', '-'];
  const random = await here.check(...few, '--seed', 'random');
  const { seed } = JSON.parse(random.stdout);
  expect(seed).not.toBe(1);
  expect((await here.check(...few, '--seed', String(seed))).stdout).toBe(random.stdout);
});

it('accepts known findings by a baseline, until they are fixed', async () => {
  const here = faulty();
  const gate = ['--scenario', 'bad.json', '--baseline', 'known.json'];
  const first = await here.check(...gate, '--update-baseline');
  expect(first.stdout).toContain('Known findings in it: 1');
  expect(first.exitCode).toBe(0);
  expect(idsIn(here.json('known.json'))).toEqual([ID]);
  expect((await here.check(...gate)).exitCode).toBe(0);

  here.write(ADAPTER, thinAdapter());
  const stale = await here.check(...gate);
  expect(stale.stdout).toContain(`STALE ${ID}`);
  expect(stale.exitCode).toBe(1);
  expect((await here.check(...gate, '--update-baseline')).exitCode).toBe(0);
  expect(idsIn(here.json('known.json'))).toEqual([]);
});

it('lays out the definitions of --catalog', async () => {
  const tools = ['read_file', 'write_file'].map((name) => ({
    name,
    inputSchema: { type: 'object' },
  }));
  const here = project({
    'tools.json': { tools },
    'adapter.mjs': thinAdapter('{ onPage: ({ tools }) => console.log(tools[0].name) }'),
  });
  const plan = ['--scenario', 'two-pages', '--catalog', 'tools.json'];
  const { stderr } = await here.pagewalk('check', '--client', 'adapter.mjs', ...plan);
  expect(stderr).toContain('client: read_file');
  expect(stderr).toContain('client: write_file');
});

it('prints a case of the corpus as a file that runs, and explains its finding', async () => {
  const here = faulty();
  here.write('printed.json', (await here.pagewalk('scenarios', 'empty-cursor')).stdout);
  expect((await here.check('--scenario', 'printed.json')).stdout).toContain(`FAIL ${ID}`);
  expect((await here.pagewalk('explain', ID)).stdout).toContain('is taken for the end');
  expect((await here.pagewalk('explain')).stdout).toContain('catalog-incomplete (fail)');
});

describe('--worker', () => {
  const WORKER = `
import { createInterface } from 'node:readline';
import { Client } from ${JSON.stringify(import.meta.resolve('@modelcontextprotocol/sdk/client/index.js'))};
import { StreamableHTTPClientTransport as Http } from ${JSON.stringify(import.meta.resolve('@modelcontextprotocol/sdk/client/streamableHttp.js'))};
let client;
const ops = {
  hello: () => ({ name: 'a worker' }),
  connect: ({ url }) => (client = new Client({ name: 'w', version: '1' })).connect(new Http(new URL(url))),
  async list() {
    const { tools, nextCursor } = await client.listTools();
    if (tools[0]?.name === 'nonsense') return 5;
    return nextCursor === undefined || nextCursor === '' ? tools : Promise.reject(new Error('no'));
  },
  close: () => client.close(),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, ...fields } = JSON.parse(line);
  const answer = await Promise.resolve(fields).then(ops[op]).then((value) => ({ value }), (error) => ({ error: error.message }));
  console.log(JSON.stringify({ id, ...answer }));
}`;

  it('keeps what it had found when the worker answers nonsense', async () => {
    const here = project({
      'the worker.mjs': WORKER,
      'first.json': TWO_PAGES,
      'nonsense.json': { tools: { pages: [{ items: ['nonsense'] }] } },
    });
    const plan = ['--scenario', 'first.json', '--scenario', 'nonsense.json', '--json', 'run.json'];
    const run = await here.pagewalk('check', '--worker', 'node "the worker.mjs"', ...plan);
    expect(run.stderr).toMatch(/error: .*the worker .*list/);
    expect(run.exitCode).toBe(2);
    expect(here.json('run.json').interrupted).toBe(true);
    expect(idsIn(here.json('run.json'))).toEqual(['catalog-refused/several-pages']);
    expect((await here.paste(replaysIn(run.stdout)[0]!)).stdout).toContain('FAIL catalog-refused');
  });
});
