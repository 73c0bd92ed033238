import { check, failed, renderTerminal } from 'pagewalk';
import { expect, test } from 'vitest';

test('the client neither hangs, crashes nor loses a tool', async () => {
  const adapter = new URL('./registry-adapter.ts', import.meta.url);
  const report = await check(adapter, { jobs: 2, corpus: false, runs: 20 });
  expect(failed(report), renderTerminal(report)).toBe(false);
}, 120_000);
