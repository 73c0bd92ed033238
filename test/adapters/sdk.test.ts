import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect, test, vi } from 'vitest';
import { builtInClient, sdkV1Client } from '#adapters';
import { check, fakeServer, paged } from '#kit';
import { failing } from './verdicts.js';

test('the loop around SDK v1 earns no finding of its own', async () => {
  const loop = sdkV1Client({ Client });
  const listing = {
    ...loop,
    async connect(server) {
      const connection = await loop.connect(server, []);
      delete connection.call;
      return connection;
    },
  };
  expect((await check(listing, { runs: 50 })).findings).toEqual([]);
});

test.each([
  ['sdk', {}, 'two-pages', ['invalid-output-accepted/earlier-page']],
  ['sdk', { package: 'sdk-latest' }, 'two-pages', ['invalid-output-accepted/earlier-page']],
  ['sdk-v2', {}, 'two-pages', []],
  ['sdk-v2', {}, 'constant-cursor', []],
  ['sdk-v2', { package: 'client200' }, 'constant-cursor', ['catalog-incomplete/repeated-cursor']],
] as const)('%s %j on %s', async (name, options, scenario, expected) => {
  const report = await check(await builtInClient(name, options), { scenarios: [scenario] });
  expect(failing(report)).toEqual(expected);
});

test.each(['sdk', 'sdk-v2', 'registry'] as const)(
  '%s reads -32601 as an empty list on the first page only',
  async (name) => {
    const scenarios = (['resources', 'resourceTemplates'] as const).map((list) => ({
      [list]: paged(3),
      faults: [{ type: 'error', code: -32601, list, at: { page: 2 }, times: 'always' } as const],
    }));
    const { findings, cases } = await check(await builtInClient(name), { scenarios });
    expect([findings, cases.pass]).toEqual([[], 2]);
  },
);

test.each([
  ['sdk', 'legacy', ['b']],
  ['sdk-v2', 'legacy', ['b', 'c']],
  ['sdk-v2', 'modern', ['b', 'c']],
] as const)('with listChanged, %s (%s) reloads by itself', async (name, era, expected) => {
  const fake = fakeServer({ tools: paged(['a']) });
  const client = await builtInClient(name, { era, listChanged: true });
  const connection = await client.connect(fake, []);
  await connection.list('tools');
  fake.change(paged(['b', 'c']));
  await vi.waitFor(() => expect(fake.cursors()).toHaveLength(1 + expected.length), 30_000);
  await vi.waitFor(async () => {
    expect(await connection.list('tools')).toMatchObject(expected.map((name) => ({ name })));
  }, 30_000);
  await connection.close();
  await fake.close();
});
