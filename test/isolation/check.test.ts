import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { check, paginator, renderJson } from '#kit';
import { UsageError } from '#model';
import { EMPTY_CURSOR, ROOT, TWO_PAGES, idsIn, project, thinAdapter } from '../cli/support.js';

const onEmptyCursor = (code: string) =>
  thinAdapter(`{ onPage(page) { if (page.nextCursor === '') { ${code} } } }`);

it('gives the report of the command line, with any number of jobs', async () => {
  const here = project({ 'adapter.ts': thinAdapter('{ isEnd: (cursor?: string) => !cursor }') });
  const names = ['two-pages', 'empty-cursor', 'self-pointing-cursor'];
  const flags = names.flatMap((name) => ['--scenario', name]);
  await here.pagewalk('check', '--client', 'adapter.ts', '--json', 'run.json', ...flags);
  const report = await check(here.path('adapter.ts'), { scenarios: names, jobs: 2 });
  expect(report.cases).toMatchObject({ total: 3, fail: 1 });
  expect(renderJson(report)).toBe(here.read('run.json'));
});

it.each([
  ['for (;;);', 'client-hung/spinning'],
  ['process.exit(0);', 'client-crashed/exit'],
])('outlives a client that runs %s', async (code, id) => {
  const here = project({
    'adapter.mjs': onEmptyCursor(code),
    // A known finding is not shrunk, which would cost a process for each try.
    'known.json': { pagewalk: 1, findings: [{ id, scenario: EMPTY_CURSOR }] },
  });
  const report = await check(pathToFileURL(here.path('adapter.mjs')), {
    scenarios: [TWO_PAGES],
    baseline: here.path('known.json'),
    timeoutMs: 500,
  });
  expect(report.findings).toMatchObject([{ id, known: true }]);
  expect(report.cases.total).toBe(2);
});

it('passes on what the client prints, as text', async () => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  const here = project({ 'adapter.mjs': `console.log('\\x1b[2Jhello\\x08');\n${thinAdapter()}` });
  const report = await check(pathToFileURL(here.path('adapter.mjs')).href, {
    scenarios: [TWO_PAGES],
  });
  expect(idsIn(report)).toEqual([]);
  expect(stderr.mock.calls).toEqual([['hello\\u0008\n']]);
});

it("works whatever Node's own options are, and lets the caller end", async () => {
  const here = project({ 'adapter.mjs': thinAdapter() });
  const script = `
    import { check } from ${JSON.stringify(pathToFileURL(`${ROOT}dist/kit/index.js`))};
    console.log((await check('adapter.mjs', { scenarios: ['two-pages'] })).client.name);`;
  const { stdout } = await here.run(process.execPath, ['--input-type=module', '-e', script]);
  expect(stdout).toBe('thin');
});

it('rejects with the reason if it is aborted while the adapter loads', async () => {
  const here = project({ 'adapter.mjs': 'await new Promise((go) => setTimeout(go, 120_000));' });
  const controller = new AbortController();
  const checked = check(here.path('adapter.mjs'), { signal: controller.signal });
  await vi.dynamicImportSettled();
  controller.abort(new Error('enough'));
  await expect(checked).rejects.toThrow('enough');
});

it.each([
  ['missing.ts', {}, 'missing.ts: no such adapter file'],
  ['examples/host.ts', {}, 'no default export'],
  ['examples/host.ts', { jobs: 0 }, 'jobs: expected a whole number from 1 to 64'],
  ['examples/host.ts', { wait() {} }, 'wait cannot reach'],
  [paginator(async () => []), { jobs: 2 }, 'jobs needs the path of an adapter file'],
])('refuses %s with %j', async (client, options, message) => {
  const checked = check(client, options);
  await expect(checked).rejects.toBeInstanceOf(UsageError);
  await expect(checked).rejects.toThrow(message);
});
