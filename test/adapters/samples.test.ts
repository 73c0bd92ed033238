// The code that docs/adapters.md and docs/registry.md show.
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { corpus } from '#cases';
import { check } from '#kit';
import adapter from './samples/adapter.js';
import { checkout, installed } from './samples/built-in.js';
import host from './samples/host.js';
import paginator from './samples/paginator.js';
import { failing, ids } from './verdicts.js';

test.each([
  [adapter, []],
  [installed, []],
  [checkout, ['invalid-output-accepted/earlier-page']],
  [paginator, ['catalog-incomplete/empty-cursor']],
])('sample %#', async (client, expected) => {
  const report = await check(client, { scenarios: ['two-pages', 'empty-cursor'] });
  expect(failing(report)).toEqual(expected);
});

test('the host passes the cases with neighbours', async () => {
  const scenarios = corpus().flatMap(({ name, needs }) => (needs.neighbours ? [name] : []));
  const report = await check(host, { scenarios });
  expect(ids(report)).toEqual([]);
  expect(report.cases.pass).toBe(scenarios.length);
});

test('examples/registry.ts', async () => {
  const { stdout } = await execa(process.execPath, ['--import', 'tsx', 'examples/registry.ts']);
  expect(stdout.split(/\r?\n/)).toEqual([
    'tool_1, tool_2, tool_3',
    'invalid-result',
    'added tool_4',
  ]);
});
