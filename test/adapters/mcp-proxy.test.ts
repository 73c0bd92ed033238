import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { check } from '#kit';
import { failing } from './verdicts.js';

const installed = existsSync('examples/gateway/node_modules/mcp-proxy');

describe.skipIf(!installed)('mcp-proxy (needs npm install --prefix examples/gateway)', () => {
  test('is judged through the gateway adapter', async () => {
    const adapter = new URL('../../examples/gateway/mcp-proxy.mjs', import.meta.url);
    const { default: client } = await import(adapter.href);
    const report = await check(client, { scenarios: ['empty-cursor', 'identical-empty-pages'] });
    expect(report.cases).toMatchObject({ pass: 1, fail: 1 });
    expect(failing(report)).toEqual(['catalog-incomplete/repeated-cursor']);
  });

  test('shows its findings without the judge too', async () => {
    const { stdout } = await execa(process.execPath, ['examples/gateway/confirm.mjs']);
    expect(stdout).toContain('listed: number, text; next cursor: undefined');
    expect(stdout).toContain('a valid result of text: rejected');
  });
});
