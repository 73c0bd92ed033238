import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { builtInClient } from '#adapters';
import { Checker, localRunner } from '#driver';
import { check } from '#kit';
import { UsageError, failed, itemOf, paged } from '#model';
import { mergeReports, renderJson } from '#report';
import { valuesOf } from '#values';
import { scrub } from '../../packages/driver/scrub.js';
import { toolValues } from '../../packages/driver/tool-values.js';
import { thin } from '../zoo/index.js';

const EVICTION = 'invalid-output-accepted/earlier-page';
const sdk = await builtInClient('sdk', {});
const ids = (report) => report.findings.map(({ id }) => id);

/** The thin right client, with some of its functions replaced. */
const wrapped = (replace) => ({
  name: 'wrapped',
  async connect(server, neighbours) {
    const connection: any = await thin().connect(server, neighbours);
    const own = {
      list: (kind) => connection.list(kind),
      call: (name, args) => connection.call(name, args),
      refresh: (kind) => connection.refresh(kind),
      close: () => connection.close(),
    };
    return { ...own, refresh: undefined, ...replace(own) };
  },
});

describe('the eviction in sdk 1.30.0', () => {
  // The other findings would only be shrunk again twenty times.
  const rules = {
    'valid-output-rejected': 'off',
    'tool-metadata-lost': 'off',
    'invalid-input-sent': 'off',
    'unlisted-tool-callable': 'off',
  } as const;

  test.each(Array.from({ length: 20 }, (_, index) => index + 1))(
    'is found within 40 cases and shrunk, with seed %i',
    async (seed) => {
      const { findings } = await check(sdk, { seed, runs: 20, corpus: false, rules });
      const { scenario } = findings.find(({ id }) => id === EVICTION)!;
      expect(scenario.tools?.pages).toHaveLength(2);
      expect(scenario.tools?.pages.flatMap((page) => page.items).length).toBeLessThanOrEqual(2);
      expect(ids(await check(sdk, { scenarios: [scenario] }))).toContain(EVICTION);
    },
  );

  test('one seed gives one report, serially, side by side or in shards', async () => {
    const plan = { seed: 5, runs: 30, corpus: false };
    const serial = renderJson(await check(sdk, plan));
    expect(
      renderJson(
        await new Checker([localRunner(sdk), localRunner(sdk), localRunner(sdk)]).check(plan),
      ),
    ).toBe(serial);
    const shards = await Promise.all(
      [1, 2, 3].map((index) => check(sdk, { ...plan, shard: { index, count: 3 } })),
    );
    expect(renderJson(mergeReports(shards))).toBe(serial);
  });

  test('a rule can be set to warn or off, and one that nothing tested is not a pass', async () => {
    const run = (setting) =>
      check(sdk, { scenarios: ['two-pages'], rules: { 'invalid-output-accepted': setting } });
    const warned = await run('warn');
    expect([failed(warned), warned.cases.warn, warned.rules['invalid-output-accepted']]).toEqual([
      false,
      1,
      'warn',
    ]);
    expect(await run('off')).toMatchObject({
      findings: [],
      rules: {
        'invalid-output-accepted': 'off',
        'catalog-stale': 'not-exercised',
        'catalog-incomplete': 'pass',
      },
    });
  });

  test('a baseline entry is known while it fails, and stale once it passes', async () => {
    const baseline = [{ id: EVICTION, scenario: { tools: paged(2) } }];
    const plan = { scenarios: ['two-pages'], baseline };
    const known = await new Checker([localRunner(sdk)]).check(plan);
    expect([failed(known), known.findings[0]?.known]).toEqual([false, true]);
    const fixed = await new Checker([localRunner(thin())]).check(plan);
    expect([failed(fixed), fixed.stale]).toEqual([true, [EVICTION]]);
  });
});

describe('causes', () => {
  test('a client that validates nothing is not accused of eviction', async () => {
    const lax = wrapped((own) => ({
      call: (name, args) => own.call(name, args).catch(() => undefined),
    }));
    expect(ids(await check(lax, { scenarios: ['two-pages'] }))).toEqual([
      'invalid-output-accepted/never-validated',
    ]);
  });
});

test('a client that does not speak a pinned revision is skipped', async () => {
  const choosy = {
    name: 'choosy',
    async connect(server) {
      const client = new Client({ name: 'choosy', version: '1' });
      const setProtocolVersion = (version) => {
        if (version < '2025') throw new Error('too old');
      };
      await client.connect(Object.assign(server.transport(), { setProtocolVersion }));
      return { list: async () => (await client.listTools()).tools, close: () => client.close() };
    },
  };
  const scenarios = (['2024-11-05', '2025-06-18', '2026-07-28'] as const).map((revision) => ({
    tools: paged(1),
    revision,
  }));
  expect(await check(choosy, { scenarios })).toMatchObject({
    findings: [],
    cases: { pass: 1, skipped: 2 },
  });
});

describe('waits', () => {
  afterEach(() => void vi.useRealTimers());

  /** Shows a new list only this long after it first saw it. */
  const lagging = (ms) =>
    wrapped((own) => {
      let shown;
      return {
        async list(kind) {
          const now = await own.list(kind);
          if (shown) setTimeout(() => (shown = now), ms);
          return (shown ??= now);
        },
        call: undefined,
      };
    });

  test('a slow client converges, under fake timers too', async () => {
    vi.useFakeTimers();
    const run = (ms) =>
      check(lagging(ms), { scenarios: ['item-added'], wait: vi.advanceTimersByTimeAsync });
    expect(ids(await run(1500))).toEqual([]);
    expect(ids(await run(61_000))).toEqual(['catalog-stale/not-applied']);
  });

  test('a client that never answers is a finding, and is stopped', async () => {
    const stop = vi.fn();
    const stuck = wrapped((own) => ({
      list: async (kind) =>
        (await own.list(kind)).length > 1 ? new Promise(() => {}) : own.list(kind),
    }));
    const report = await check(
      { ...stuck, stop },
      { scenarios: ['one-page', 'one-item'], timeoutMs: 300 },
    );
    expect([ids(report), report.cases.pass]).toEqual([['client-hung/other'], 1]);
    expect(stop.mock.calls.length).toBeGreaterThan(1);
  });

  test('a client that reloads one list on a timer may wait for a page of another', async () => {
    const restless = wrapped((own) => {
      const timer = setInterval(() => void own.refresh('prompts').catch(() => undefined), 2);
      return { close: () => (clearInterval(timer), own.close()) };
    });
    const silent = {
      tools: paged(2),
      prompts: paged(1),
      faults: [{ type: 'silence', at: { page: 2 }, times: 'always', watchMs: 30 } as const],
    };
    expect(await check(restless, { scenarios: [silent] })).toMatchObject({
      findings: [],
      cases: { skipped: 1 },
    });
  });

  test('an abort gives what was found so far', async () => {
    const abort = new AbortController();
    const report = await check(sdk, {
      signal: abort.signal,
      onProgress: ({ findings }) => findings > 0 && abort.abort(),
    });
    expect(report).toMatchObject({ interrupted: true, findings: [{ id: EVICTION }] });
  });
});

describe('wrong usage', () => {
  test.each([
    [{ name: 'x' }, {}, 'connect: expected a function'],
    [Promise.resolve({}), {}, 'the adapter is a promise'],
    [{ ...sdk, lists: ['tool'] }, {}, 'lists: expected one or more of'],
    [{ name: 'x', connect: async () => ({}) }, {}, 'list is not a function'],
    [
      { name: 'x', connect: () => Promise.reject(new Error('no such module')) },
      {},
      'connect threw before any handshake: no such module',
    ],
    [wrapped(() => ({ list: async () => ({ tools: [] }) })), {}, 'as an array of { name }'],
    [wrapped(() => ({ list: async () => [] })), {}, 'fails the control case'],
    [sdk, { runs: -1 }, 'runs: expected a whole number from 0'],
    [sdk, { shard: { index: 3, count: 2 } }, 'shard.count'],
    [sdk, { rules: { stale: 'off' } }, 'there is no rule stale'],
    [sdk, { scenarios: [{ tool: {} }] }, 'scenarios[0]: tool: unknown key'],
    [sdk, { runs: 0, corpus: false }, 'there is nothing to run'],
    [sdk, { seeds: 3 }, 'there is no option seeds'],
  ])('is an error that names its cause (%#)', async (client: any, options: any, message) => {
    const run = check(client, options);
    await expect(run).rejects.toThrow(UsageError);
    await expect(run).rejects.toThrow(message);
  });
});

test('an error is written without times, ports, paths, credentials or environment values', () => {
  vi.stubEnv('SERVICE_TOKEN', 'hunter22');
  localRunner(sdk);
  const error =
    'POST http://127.0.0.1:4321/abc/mcp failed after 12 ms with hunter22,\n Bearer abcdefgh123 at /home/me/a.js https://me:pw@example.test/?api_key=k1';
  expect(scrub(error)).toBe(
    'POST <url> failed after <duration> with <credentials>, Bearer <credentials> at <path> https://<credentials>@example.test/?api_key=<credentials>',
  );
  vi.unstubAllEnvs();
});

test('the values of made-up tools agree with ajv', () => {
  const item = itemOf('tools', 'a');
  const field = fc.constantFrom(0, 1.5, '1', 'a', null, {});
  const value = fc.oneof(
    field,
    fc.dictionary(fc.constantFrom('value', 'tool', 'query', 'extra'), field),
  );
  for (const side of ['input', 'output'] as const) {
    const own = toolValues(item)[side];
    const confirmed = valuesOf(item.definition[`${side}Schema`]);
    expect(confirmed.fits(own.valid!)).toBe(true);
    for (const invalid of Object.values(own.invalid)) expect(confirmed.fits(invalid)).toBe(false);
    fc.assert(
      fc.property(value, (given) => own.fits(given) === confirmed.fits(given)),
      { seed: 1, numRuns: 500 },
    );
  }
});
