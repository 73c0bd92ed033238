import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { gateway, type GatewayOptions } from '#adapters';
import { namedCase } from '#cases';
import { Waits, localRunner } from '#driver';
import { check } from '#kit';
import { UsageError, paged } from '#model';
import { fakeServer } from '#server';
import { fixture } from './processes.js';
import { failing, ids } from './verdicts.js';

function relay(fault: string, options: Partial<GatewayOptions> = {}) {
  return gateway({
    name: fault,
    start: ([{ stdio }]) => ({
      command: process.execPath,
      args: [fixture('relay-gateway.mjs'), fault, stdio.command, ...stdio.args],
    }),
    ...options,
  });
}

async function brokenRules(client, name: string): Promise<string[]> {
  const options = new Waits({ settleMs: 300, timeoutMs: 30_000 }).options('usual');
  const { violations } = await localRunner(client).run(namedCase(name).scenario(), options);
  return [...new Set(violations.map(({ rule }) => rule))];
}

test('a transparent gateway fails nothing, and its warnings are its own', async () => {
  const direct = gateway({ name: 'none', start: ([{ url }]) => ({ url }), trustListChanged: true });
  const scenarios = [
    'empty-cursor',
    'duplicate-on-one-page',
    'self-pointing-cursor',
    'mid-walk-insertion-live',
    'item-added',
    'task-only-tool',
    'error-results',
    'invalid-arguments',
  ];
  const report = await check(direct, { scenarios });
  expect(report.cases.skipped).toBe(0);
  expect(failing(report)).toEqual([]);
  expect(ids(report)).toEqual([
    'invalid-input-sent/unchecked',
    'unlisted-tool-callable/never-listed',
  ]);
  expect(report.rules['partial-exposed']).toBe('not-exercised');
});

test.each([
  ['none', 'two-pages', {}, undefined],
  ['drops-cursor', 'two-pages', {}, 'catalog-refused'],
  ['drops-next-cursor', 'two-pages', {}, 'catalog-incomplete'],
  ['drops-output-schema', 'two-pages', {}, 'invalid-output-accepted'],
  ['rewrites-input-schema', 'two-pages', {}, 'definition-altered'],
  ['rewrites-input-schema', 'two-pages', { rewritesSchemas: true }, undefined],
  ['drops-notifications', 'item-added', { trustListChanged: true }, 'catalog-stale'],
])('%s on %s with %j: %s', async (fault, name, options, rule) => {
  const rules = await brokenRules(relay(fault, options), name);
  if (rule) expect(rules).toContain(rule);
  else expect(rules).toEqual([]);
});

test('each case gets its upstreams and a folder, and is cleaned up after', async () => {
  const fakes = [fakeServer({ tools: paged(1) }), fakeServer({ tools: paged(2) })];
  const close = vi.fn();
  const start = vi.fn((upstreams, _place) => ({ url: upstreams[1].url, close }));
  const connection = await gateway({ name: 'g', neighbours: 1, start }).connect(fakes[0]!, [
    fakes[1]!,
  ]);
  const { folder } = start.mock.calls[0]![1];
  expect(await connection.list('tools')).toHaveLength(2);
  expect(existsSync(folder)).toBe(true);
  await connection.close();
  expect(close).toHaveBeenCalledOnce();
  expect(existsSync(folder)).toBe(false);
  for (const fake of fakes) await fake.close();
});

const listening =
  (code: string) =>
  (_, { port }) => ({
    command: process.execPath,
    args: ['-e', code],
    url: `http://127.0.0.1:${port}/mcp`,
  });

test.each([
  ['returns nothing', () => undefined, 30_000, 'must return a command'],
  ['exits', listening('process.exit(5)'), 30_000, 'exited with code 5'],
  ['never listens', listening('setInterval(() => {}, 1000)'), 50, 'did not listen'],
])('a gateway that %s is a usage error', async (_, start, startMs, message) => {
  const checked = check(gateway({ name: 'g', start: start as never, startMs }), { runs: 0 });
  await expect(checked).rejects.toBeInstanceOf(UsageError);
  await expect(checked).rejects.toThrow(message);
});

test('a gateway that is stopped during its start is never launched', async () => {
  const fake = fakeServer({ tools: paged(1) });
  const close = vi.fn();
  const client = gateway({
    name: 'g',
    async start(upstreams, place) {
      await client.stop!();
      return { ...listening('process.exit(5)')(upstreams, place), close };
    },
  });
  await expect(client.connect(fake, [])).rejects.toThrow('the gateway was stopped');
  expect(close).toHaveBeenCalledOnce();
  await fake.close();
});
