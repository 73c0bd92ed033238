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

const EXAMPLES = [
  'sdk-regression',
  'host-gate',
  'paginator',
  'isolated',
  'eviction',
  'empty-cursor',
].map((name) => `examples/${name}.test.ts`);

test.each(EXAMPLES)('%s has at most 25 lines', (path) => {
  expect(readFileSync(path, 'utf8').trimEnd().split('\n').length).toBeLessThanOrEqual(25);
});

test('the examples and the matchers compile against the built types', () => {
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node';
  expect(
    node(
      'node_modules/typescript/bin/tsc',
      ...options.split(' '),
      ...EXAMPLES,
      'examples/fixture.test.ts',
    ),
  ).toBe('');
});
