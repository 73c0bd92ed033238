import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

function node(...args: string[]): string {
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env });
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

test('the node:test example passes', () => {
  expect(node('--test-reporter=tap', 'examples/runners/node.test.mjs')).toContain('# pass 2');
});

test('the Jest example passes', () => {
  const config = { roots: ['examples/runners'], testMatch: ['**/jest.test.mjs'], transform: {} };
  const jest = ['node_modules/jest/bin/jest.js', '--config', JSON.stringify(config)];
  expect(node('--experimental-vm-modules', ...jest)).toContain('2 passed, 2 total');
});

test.each(['sdk-regression', 'host-gate', 'paginator', 'eviction', 'empty-cursor'])(
  'examples/%s.test.ts has at most 25 lines',
  (name) => {
    const lines = readFileSync(`examples/${name}.test.ts`, 'utf8').trimEnd().split('\n');
    expect(lines.length).toBeLessThanOrEqual(25);
  },
);
