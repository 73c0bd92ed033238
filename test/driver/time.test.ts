// Clients with the waits and bounds of real ones. None of these waits is real.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { check, paged, renderJson } from '#kit';
import { smallClient, type Habits } from './small-client.js';

const QUIET = { 'invalid-input-sent': 'off', 'unlisted-tool-callable': 'off' } as const;
const run = (habits: Habits, scenarios, options = {}) =>
  check(smallClient(habits), { scenarios, rules: QUIET, ...options });
const ids = ({ findings }) => findings.map(({ id, severity }) => `${severity} ${id}`);
const debounce = (ms) => ({ changed: (reload) => void setTimeout(() => reload(), ms) });
const LOOPS = ['endless-pages', 'cyclic-cursors'];

describe.concurrent('on the virtual clock', () => {
  test.for([2000, 60_000, 300_000])(
    "a page's time-out of %i ms that passes for the end is found",
    async (ms) => {
      const fetch = (send) => Promise.race([send(), sleep(ms, { tools: [] })]);
      expect(ids(await run({ fetch }, ['page-never-answers']))).toEqual([
        'fail catalog-incomplete/unanswered-page',
      ]);
    },
  );

  test('a client may back off for seconds', async () => {
    const fetch = (send, ms = 1000) =>
      send().catch((error) =>
        ms > 8000 ? Promise.reject(error) : sleep(ms).then(() => fetch(send, 2 * ms)),
      );
    expect(await run({ fetch }, ['page-always-fails', 'page-always-fails.refresh'])).toMatchObject({
      findings: [],
      cases: { pass: 2 },
    });
  });

  test.for([
    [3000, []],
    [5000, []],
    [12_000, ['warn catalog-stale/slow']],
    [60_000, ['warn catalog-stale/slow']],
    [61_000, ['fail catalog-stale/ignored-notification']],
  ] as const)('a debounce of %i ms', async ([ms, expected]) => {
    expect(ids(await run(debounce(ms - 10), ['item-added']))).toEqual(expected);
  });

  test('a finding names the delay, or the wait and its flag', async () => {
    const message = async (ms, options = {}) =>
      (await run(debounce(ms), ['item-added'], options)).findings[0]?.message;
    expect(await message(12_000)).toContain('only after 12 s');
    expect(await message(12_000, { settleMs: 300 })).toContain('after 300 ms (--settle-ms)');
    expect(await message(12_000, { settleMs: 20_000 })).toBeUndefined();
  });

  test('a rate limit costs no time, however long the list', async () => {
    const fetch = (send) => sleep(1000).then(send);
    expect(await run({ fetch }, ['thousand-pages', 'thousand-pages.refresh'])).toMatchObject({
      findings: [],
      cases: { pass: 2 },
    });
  });

  test('a client that waits for nothing, and then times out, has hung', async () => {
    const fetch = async (send) => {
      const page = await send();
      return page.tools.length > 2
        ? sleep(60_000).then(() => Promise.reject(new Error('timed out')))
        : page;
    };
    expect(ids(await run({ fetch }, ['one-page']))).toEqual(['fail client-hung/other']);
  });
});

describe('a walk is bounded', () => {
  const throwsIf = (isOver) => ({
    stops(state) {
      if (isOver(state)) throw new Error('too long');
      return false;
    },
  });
  let startedAt = 0;
  const takesLongerThan =
    (ms) =>
    ({ pages }) =>
      Date.now() - (startedAt = pages === 1 ? Date.now() : startedAt) > ms;

  test.each([
    ['20,000 pages', ({ pages }) => pages >= 20_000],
    ['200,000 items', ({ tools }) => tools.length >= 200_000],
    ['ten minutes', takesLongerThan(600_000)],
  ])('by %s', async (_bound, isOver) => {
    expect(ids(await run(throwsIf(isOver), LOOPS))).toEqual([]);
  });

  test('not by more than all three, nor in silence', async () => {
    expect(
      ids(
        await run(
          throwsIf(({ pages }) => pages > 30_000),
          ['endless-pages'],
        ),
      ),
    ).toEqual(['fail walk-unbounded/endless']);
    expect(ids(await run({ stops: ({ pages }) => pages >= 5000 }, ['endless-pages']))).toEqual([
      'fail catalog-incomplete/endless',
    ]);
  });
});

test('a wait that the clock cannot see raises no alarm', async () => {
  // Like a rate limiter that a module starts as it loads.
  const waiting: (() => void)[] = [];
  const limiter = setInterval(() => waiting.shift()?.(), 5).unref();
  let requests = 0;
  const fetch = async (send) => {
    const turn = ++requests > 1 && new Promise<void>((resolve) => waiting.push(resolve));
    await Promise.race([turn, sleep(30_000).then(() => Promise.reject(new Error('timed out')))]);
    return send();
  };
  const report = await run(
    { fetch },
    [2, 3, 4, 5, 6].map((count) => ({ tools: paged(count) })),
  );
  clearInterval(limiter);
  expect(report).toMatchObject({ findings: [], cases: { pass: 5 } });
});

test('on real time a slow change is given the long wait before it is called stale', async () => {
  const client = { ...smallClient(debounce(2300)), realTime: true };
  expect(ids(await check(client, { scenarios: ['item-added'], rules: QUIET }))).toEqual([]);
});

test.each(['memory', 'http'] as const)(
  'the report of sdk 1.30.0 with listChanged is the same beside other work, %s',
  async (wire) => {
    const client = await builtInClient('sdk', { listChanged: true, wire });
    const report = async () =>
      renderJson(
        await check(client, {
          scenarios: ['item-added', 'notification-burst', 'old-reply-after-new'],
          rules: QUIET,
        }),
      );
    const calm = await report();
    const load = setInterval(
      () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30),
      70,
    );
    expect(await report().finally(() => clearInterval(load))).toBe(calm);
  },
);
