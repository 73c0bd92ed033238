import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, it, vi } from 'vitest';
import { BIN, ROOT, isRunning, project } from '../cli/support.js';

const PATIENT = { timeout: 60_000 };

/** It never listens or answers, and ignores SIGTERM. */
const GATEWAY = `
const { renameSync, writeFileSync } = require('node:fs');
process.on('SIGTERM', () => {});
setTimeout(() => {}, 120_000);
writeFileSync('draft', JSON.stringify({ gateway: process.pid, child: process.ppid }));
renameSync('draft', 'pids');`;

const COMMAND = `command: process.execPath, args: ['gateway.cjs']`;
const NOTE_CHILD = `writeFileSync('draft', JSON.stringify({ child: process.pid })); renameSync('draft', 'pids');`;

/** The body of `start`, by what the gateway is doing when the signal comes. */
const STARTS = {
  'does not listen yet': `return { ${COMMAND}, url: 'http://127.0.0.1:' + port };`,
  'does not answer on stdio yet': `return { ${COMMAND} };`,
  'blocks in start': `${NOTE_CHILD} Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  'writes to its folder until the end': `
    process.on('exit', () => mkdirSync(folder + '/state', { recursive: true }));
    ${NOTE_CHILD} await new Promise(() => {});`,
};

async function untilItStarts(start: string) {
  const adapters = pathToFileURL(join(ROOT, 'dist/adapters/index.js'));
  const here = project({
    'gateway.cjs': GATEWAY,
    'adapter.mjs': `
      import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
      import { gateway } from ${JSON.stringify(adapters)};
      export default gateway({
        name: 'g',
        from: ${JSON.stringify(ROOT)},
        async start(_, { port, folder }) { ${start} },
      });`,
  });
  mkdirSync(here.path('tmp'));
  const args = [BIN, 'check', '--client', 'adapter.mjs', '--timeout-ms', '600000'];
  const env = { TMPDIR: here.path('tmp') };
  const running = execa(process.execPath, args, { cwd: here.cwd, env, reject: false });
  await vi.waitUntil(() => existsSync(here.path('pids')), PATIENT);
  const files = () => readdirSync(here.path('tmp'));
  expect(files()).toHaveLength(1);
  return { running, files, pids: here.json('pids') as { child: number; gateway?: number } };
}

describe.skipIf(process.platform === 'win32')('no folder and no process is left', () => {
  it.each([
    ['SIGINT', 'pagewalk', 'does not listen yet'],
    ['SIGKILL', 'pagewalk', 'does not listen yet'],
    ['SIGKILL', 'the child', 'does not listen yet'],
    ['SIGTERM', 'the child', 'does not answer on stdio yet'],
    ['SIGTERM', 'pagewalk', 'blocks in start'],
    ['SIGTERM', 'pagewalk', 'writes to its folder until the end'],
  ] as const)('after %s to %s, while the gateway %s', async (signal, target, state) => {
    const { running, files, pids } = await untilItStarts(STARTS[state]);
    process.kill(target === 'pagewalk' ? running.pid! : pids.child, signal);
    const { isTerminated } = await running;
    // A pagewalk that is killed cannot wait for the cleaning.
    if (isTerminated) await vi.waitUntil(() => files().length === 0, PATIENT);
    expect(files()).toEqual([]);
    await vi.waitUntil(() => !Object.values(pids).some(isRunning), PATIENT);
  });
});
