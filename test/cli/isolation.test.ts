import { existsSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { EMPTY_CURSOR, TWO_PAGES, idsIn, isRunning, project, thinAdapter } from './support.js';

/** Each process of the client notes its id, and that of a helper which ignores everything. */
const NOTE_PIDS = `
import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
const helper = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120_000)'], { stdio: 'ignore' });
appendFileSync('pids', process.pid + ' ' + helper.pid + ' ');
`;

/** A client that runs this code when it meets the cursor "". */
function clientThat(code: string, prelude = '') {
  const here = project({
    'adapter.mjs':
      prelude +
      thinAdapter(`{ async onPage(page, transport) { if (page.nextCursor === '') { ${code} } } }`),
    'bad.json': EMPTY_CURSOR,
    'good.json': TWO_PAGES,
  });
  const check = (...more: string[]) =>
    here.pagewalk('check', '--client', 'adapter.mjs', '--json', 'run.json', ...more);
  const pids = () => here.read('pids').trim().split(' ').map(Number);
  return { ...here, check, pids };
}

const scenarios = (...names: string[]) => names.flatMap((name) => ['--scenario', `${name}.json`]);

describe('a client that takes its process down is a finding, and the run goes on', () => {
  it.each([
    ['spins', 'for (;;);', 'client-hung/spinning'],
    ['loops in microtasks', 'for (;;) await null;', 'client-hung/spinning'],
    [
      'blocks',
      'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
      'client-hung/spinning',
    ],
    ['exits', 'process.exit(0);', 'client-crashed/exit'],
    [
      'throws from a timer',
      'setTimeout(() => { throw new Error("late"); });',
      'client-crashed/uncaught-error',
    ],
    [
      'leaves a rejection unhandled',
      'Promise.reject(new Error("lost"));',
      'client-crashed/uncaught-error',
    ],
  ])('%s', async (_, code, id) => {
    const here = clientThat(code);
    const { exitCode } = await here.check(
      ...scenarios('good', 'bad', 'good'),
      '--timeout-ms',
      '300',
    );
    const report = here.json('run.json');
    expect(idsIn(report)).toEqual([id]);
    expect(report.cases).toMatchObject({ total: 3, pass: 2, fail: 1 });
    expect(report.findings[0].scenario.tools.pages.map(({ next }) => next)).toContain('');
    expect(exitCode).toBe(1);
  });
});

describe('it does no harm when a client', () => {
  it.each([
    ['mutates what it receives', 'for (const tool of page.tools) tool.outputSchema.type = 1;'],
    ['leaves a timer running', 'setInterval(() => {}, 10);'],
    ['uses process.send if it is there', 'process.send?.({ type: "result" });'],
    [
      'computes for less than the time-out',
      'for (const end = performance.now() + 1000; performance.now() < end; );',
    ],
  ])('%s', async (_, code) => {
    const here = clientThat(code);
    const { exitCode } = await here.check(...scenarios('bad', 'good'), '--timeout-ms', '2000');
    expect(here.json('run.json').cases).toMatchObject({ total: 2, pass: 2 });
    expect(exitCode).toBe(0);
  });

  it('floods stdout: the start is shown on stderr, as text', async () => {
    const here = clientThat(
      'for (let n = 0; n < 5000; n++) console.log("\\x1b[2J\\x08noise " + n);',
    );
    const { exitCode, stdout, stderr } = await here.check(...scenarios('bad'));
    expect(exitCode).toBe(0);
    expect(stdout).not.toContain('noise');
    expect(stderr.split('\n')).toHaveLength(21);
    expect(stderr).toMatch(/^client: \\u0008noise 0\n[^]*--verbose/);
    expect((await here.check(...scenarios('bad'), '--verbose')).stderr).toContain('noise 4999');
  });
});

it('finds a client that floods the server', async () => {
  const flood = '{ jsonrpc: "2.0", id: 1, method: "tools/list" }';
  const here = clientThat(`for (let n = 0; n < 25_000; n++) await transport.send(${flood});`);
  await here.check(...scenarios('bad', 'good'));
  expect(here.json('run.json').rules['walk-unbounded']).toBe('fail');
  expect(here.json('run.json').cases.pass).toBe(1);
});

it('finds a client that never closes', async () => {
  const here = clientThat('');
  const hooks = `{
    onPage(page) { globalThis.stuck ||= page.nextCursor === ''; },
    onClose() { if (globalThis.stuck) return new Promise(() => (globalThis.stuck = false)); },
  }`;
  here.write('adapter.mjs', thinAdapter(hooks));
  await here.check(...scenarios('bad', 'good'), '--timeout-ms', '300');
  expect(idsIn(here.json('run.json'))).toEqual(['client-hung/on-close']);
});

describe.skipIf(process.platform === 'win32')('no process is left', () => {
  const PATIENT = { timeout: 60_000 };
  const SPIN = 'writeFileSync("spinning", ""); for (;;);';

  async function untilItSpins() {
    const here = clientThat(SPIN, NOTE_PIDS);
    const running = here.check(...scenarios('good', 'bad', 'good'), '--timeout-ms', '600000');
    await vi.waitUntil(() => existsSync(here.path('spinning')), PATIENT);
    expect(here.pids().filter(isRunning)).toHaveLength(2);
    return { here, running };
  }

  it('after a run', async () => {
    const here = clientThat('', NOTE_PIDS);
    expect((await here.check(...scenarios('good'), '--jobs', '2')).exitCode).toBe(0);
    expect(here.pids()).toHaveLength(4);
    await vi.waitUntil(() => !here.pids().some(isRunning), PATIENT);
  });

  it('after Ctrl-C, which writes what was found so far', async () => {
    const { here, running } = await untilItSpins();
    running.kill('SIGINT');
    const { exitCode, stdout } = await running;
    expect(exitCode).toBe(130);
    expect(stdout).toContain('INTERRUPTED');
    expect(here.json('run.json')).toMatchObject({
      interrupted: true,
      cases: { total: 1, pass: 1 },
    });
    await vi.waitUntil(() => !here.pids().some(isRunning), PATIENT);
  });

  it('when pagewalk is killed while the client spins', async () => {
    const { here, running } = await untilItSpins();
    running.kill('SIGKILL');
    await running;
    await vi.waitUntil(() => !here.pids().some(isRunning), PATIENT);
  });
});
