import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';

test('the demo finds the eviction that the README shows, and the registry passes', async () => {
  const { stdout } = await execa(process.execPath, ['--import', 'tsx', 'examples/demo.ts'], {
    env: { NO_COLOR: '1', FORCE_COLOR: undefined },
  });
  const [, shown] = /```text\n(FAIL .*?)\n```/s.exec(readFileSync('README.md', 'utf8'))!;
  expect(stdout).toContain(shown);
  expect(stdout).toContain('PASSED: no findings');
});
