import { AsyncLocalStorage } from 'node:async_hooks';
import { spawn } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, get } from 'node:http';
import * as promises from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Clock, installClock } from '#clock';

const HOUR = 3_600_000;
const timerOfBefore = setTimeout;

async function onClock(work) {
  const uninstall = installClock();
  const clock = new Clock();
  try {
    return await clock.run(() => work(clock));
  } finally {
    clock.release();
    uninstall();
  }
}

/** Whether the work beats a time-out of an hour, as it does on a real clock. */
const beatsTimeout = (work) => {
  const timer = new AbortController();
  const late = promises.setTimeout(HOUR, false, { signal: timer.signal });
  return Promise.race([work.then(() => true), late]).finally(() => timer.abort());
};

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as any).port}/`;
}

describe('an hour passes at once', () => {
  test.each(
    Object.entries({
      setTimeout: () => new Promise((resolve) => setTimeout(resolve, HOUR)),
      'timers/promises': () => promises.setTimeout(HOUR),
      scheduler: () => promises.scheduler.wait(HOUR),
      promisify: () => promisify(setTimeout)(HOUR),
      'AbortSignal.timeout': () => once(AbortSignal.timeout(HOUR), 'abort'),
      async 'an interval of promises'() {
        let ticks = 0;
        for await (const _ of promises.setInterval(HOUR / 4)) if (++ticks === 4) break;
      },
      'an interval that is cleared by its number': () =>
        new Promise((resolve) => {
          let ticks = 0;
          const id = +setInterval(() => ++ticks === 2 && resolve(clearInterval(id)), HOUR / 2);
        }),
      'a timer that is refreshed': () =>
        new Promise((resolve) => {
          const timer = setTimeout(resolve, HOUR * 0.75);
          setTimeout(() => timer.refresh(), HOUR / 4);
        }),
    }),
  )('for %s, on every clock', async (_name, wait) => {
    const read = () => [
      Date.now(),
      +new Date(),
      performance.now(),
      Number(process.hrtime.bigint()) / 1e6,
    ];
    const [before, after] = await onClock(async () => [read(), await wait().then(read)]);
    for (const [index, time] of after.entries())
      expect(Math.abs(time - before[index] - HOUR)).toBeLessThanOrEqual(1);
  });
});

describe('it never jumps past', () => {
  test.each(
    Object.entries({
      'a file': () => readFile('package.json'),
      'a hash on the thread pool': () => promisify(pbkdf2)('a', 'b', 200_000, 32, 'sha256'),
      WebCrypto: () => crypto.subtle.digest('SHA-512', new Uint8Array(2 ** 25)),
      zlib: () => promisify(gzip)(Buffer.alloc(2 ** 24, 'abc')),
      async immediates() {
        for (let turn = 0; turn < 500; turn++) await promises.setImmediate();
      },
      'a child process': () => once(spawn(process.execPath, ['-e', '0']), 'exit'),
      'a timer function that was taken before': () =>
        new Promise((resolve) => timerOfBefore(resolve, 30)),
    }),
  )('%s', async (_name, work) => {
    expect(await onClock(() => beatsTimeout(work()))).toBe(true);
  });

  test("a large reply of the case's own server, and stays virtual", async () => {
    await onClock(async (clock) => {
      const url = await clock.serve(() =>
        listening((_request, reply) => reply.end('x'.repeat(2 ** 23))),
      );
      const read = new Promise((resolve) => get(url, (reply) => reply.resume().on('end', resolve)));
      expect([await beatsTimeout(read), clock.isVirtual]).toEqual([true, true]);
    });
  });

  test('a slow reply of any other server, for which it turns real', async () => {
    const url = await listening((_request, reply) => timerOfBefore(() => reply.end(), 30));
    await onClock(async (clock) => {
      const read = new Promise((resolve) => get(url, resolve));
      expect([await beatsTimeout(read), clock.isVirtual]).toEqual([true, false]);
    });
  });
});

test("a request's own time-out fires on the clock", async () => {
  await onClock(async (clock) => {
    const url = await clock.serve(() => listening(() => {}));
    const request = get(url, { timeout: HOUR }).on('error', () => {});
    await once(request, 'timeout');
    request.destroy();
    expect(Math.round(clock.now / HOUR)).toBe(1);
  });
});

test('a wait that never yields, or only to immediates, still ends', async () => {
  await onClock(async () => {
    for (const end = Date.now() + 50; Date.now() < end;);
    let done = false;
    setTimeout(() => (done = true), 100);
    for (let turns = 0; !done; turns++) {
      expect(turns).toBeLessThan(50_000);
      await promises.setImmediate();
    }
  });
});

test("a timer keeps its creator's async context", async () => {
  const own = new AsyncLocalStorage();
  const seen = await onClock(() =>
    own.run(
      'mine',
      () => new Promise((resolve) => setTimeout(() => resolve(own.getStore()), HOUR)),
    ),
  );
  expect(seen).toBe('mine');
});

test('code outside a case keeps real time, and gets the originals back', async () => {
  const originals = () => [
    setTimeout,
    Date,
    Date.now,
    promises.setTimeout,
    Reflect.get(AbortSignal, 'timeout'),
    new Date().constructor,
  ];
  const before = originals();
  const uninstall = installClock();
  let fired = false;
  const timer = setTimeout(() => (fired = true), HOUR);
  const inside = await onClock(() => promises.setTimeout(100 * HOUR).then(Date.now));
  expect([fired, inside - Date.now() > 99 * HOUR, new Date().constructor === Date]).toEqual([
    false,
    true,
    true,
  ]);
  clearTimeout(timer);
  uninstall();
  expect(originals().map((now, index) => now === before[index])).not.toContain(false);
});

test('a timer that outlives its case is a real one, which Node can clear', async () => {
  const fired: string[] = [];
  const [cleared, kept] = await onClock(() => [
    setTimeout(() => fired.push('cleared'), 5),
    promises.setTimeout(20),
  ]);
  clearTimeout(cleared);
  await kept;
  expect(fired).toEqual([]);
});
