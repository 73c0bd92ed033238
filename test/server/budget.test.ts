import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { judge } from '#judge';
import { check } from '#kit';
import { paged } from '#model';
import { connected, started } from './raw.js';

const tools = paged(['a', 'b']);
const foundOn = (fake) => judge(fake.history).violations.map(({ rule }) => rule);

/** The number of requests that were served before the first error. */
async function servedOf(most, ask) {
  let served = 0;
  while (served < most && typeof (await ask()) !== 'number') served++;
  return served;
}

describe('without the driver', () => {
  test('complete walks do not add up to a loop', async () => {
    const fake = started({ tools });
    const { page } = await connected(fake);
    expect(await servedOf(3000, async () => page((await page())[1]))).toBe(3000);
    expect(foundOn(fake)).toEqual([]);
  });

  test('nor do requests for a list that the server lacks', async () => {
    const { request } = await connected(started({ resources: tools }));
    for (let count = 0; count < 2600; count++) {
      expect((await request('resources/templates/list')).error.code).toBe(-32601);
    }
  });

  test.each([
    ['the first page', undefined],
    ['the last page', 'p2'],
  ])('a loop over %s is stopped and reported', async (_name, cursor) => {
    const fake = started({ tools });
    const { page } = await connected(fake);
    await page();
    expect(await servedOf(3000, () => page(cursor))).toBeLessThan(2600);
    expect(foundOn(fake)).toContain('walk-unbounded');
  });

  test('complete walks are a loop only as a flood', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const fake = started({ tools: paged(1) });
    const { page } = await connected(fake);
    expect(await servedOf(3000, page)).toBe(3000);
    vi.advanceTimersByTime(10 * 60_000);
    expect(await servedOf(200_000, page)).toBe(40 * 2510);
    expect(foundOn(fake)).toEqual(['walk-unbounded']);
  });

  test("a scenario's own budget counts every request", async () => {
    const { page } = await connected(started({ tools: paged(1), budget: 5 }));
    expect(await servedOf(10, page)).toBe(5);
  });
});

test('within a step of the driver, complete walks without end are a loop', async () => {
  let mostWalks = 0;
  const client = {
    name: 'restless',
    async connect(server) {
      const { request, transport } = await connected(server);
      return {
        close: () => transport.close(),
        async list() {
          for (let walks = 1; ; walks++) {
            const { result, error } = await request('tools/list');
            if (error) throw new Error(error.message);
            if (result.tools[0].name !== 'again') return result.tools;
            mostWalks = Math.max(mostWalks, walks);
          }
        },
      };
    },
  };
  const { findings } = await check(client, { scenarios: [{ tools: paged(['again']) }] });
  expect(findings.map(({ id }) => id)).toEqual(['walk-unbounded/restarts']);
  expect(mostWalks).toBeLessThan(22_000);
});
