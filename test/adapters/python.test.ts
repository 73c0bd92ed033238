import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { worker } from '#adapters';
import { check } from '#kit';
import { failing } from './verdicts.js';

const VERSION = '1.28.1';
const PREFIX = resolve('.cache', `python-mcp-${VERSION}`);
const PYTHON = resolve(PREFIX, process.platform === 'win32' ? 'python.exe' : 'bin/python');

const succeeds = async (file: string, args: string[]) =>
  !(await execa(file, args, { reject: false })).failed;
const installed = existsSync(PYTHON) && (await succeeds(PYTHON, ['-c', 'import mcp']));
const available = installed || (await succeeds('micromamba', ['--version']));

describe.skipIf(!available)('the Python SDK (needs micromamba)', () => {
  beforeAll(async () => {
    if (installed) return;
    await execa('micromamba', [
      'create',
      '-y',
      '-p',
      PREFIX,
      '-c',
      'conda-forge',
      `mcp=${VERSION}`,
    ]);
  });

  test('is judged through the example worker', async () => {
    const client = await worker([PYTHON, 'examples/python/worker.py']);
    const scenarios = ['empty-cursor', 'mid-walk-insertion-live', 'task-only-tool'];
    const report = await check(client, { scenarios });
    expect(report.client).toMatchObject({ name: `python mcp ${VERSION}`, wire: 'stdio' });
    expect(report.rules['invalid-output-accepted']).toBe('pass');
    expect(failing(report)).toEqual(['tool-metadata-lost/task']);
  });

  test('shows its finding without the judge too', async () => {
    const { stdout } = await execa(PYTHON, ['examples/python/confirm_task.py']);
    expect(stdout).toBe('the call arrived without a task');
  });
});
