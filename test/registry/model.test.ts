// Callers overlap, and the scheduler picks the order of the replies. Each version of the list shows
// in every one of its tools, so a mixed, partial or outdated answer cannot pass for a right one.
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { IncompleteCatalogError, Registry, ToolCallError } from '#registry';
import { SETUPS, outcome, tool, valueOf, type Setup } from './harness.js';
import { connectScripted, refuse, type ScriptedServer } from './scripted.js';

const NAMES = ['a', 'b', 'c', 'd'];

interface Model {
  versions: ReturnType<typeof tool>[][];
  /** How many of the next page requests fail. */
  failures: number;
  hasFailed: boolean;
  closed: boolean;
  /** The version that `peek` last showed. */
  shown: number;
}

interface World {
  registry: Registry;
  server: ScriptedServer;
  scheduler: fc.Scheduler;
  callers: AbortController[];
  checks: Promise<unknown>[];
  /** The ids of the calls that reached the server. */
  arrived: number[];
}

const versionOf = (number: number, names: string[]) =>
  names.map((name) => tool(name, valueOf({ const: number })));

/** The number of the version that the list is, whole and in order. */
function whichVersion(model: Model, list: any[]): number {
  const number = list[0].outputSchema.properties.value.const;
  expect(list).toEqual(model.versions[number]);
  return number;
}

/** Starts work without waiting for it. An error needs a cause that the model knows of. */
function start(model: Model, world: World, work: (signal: AbortSignal) => Promise<void>) {
  const caller = new AbortController();
  world.callers.push(caller);
  const check = work(caller.signal).catch((error) => {
    if (error.name === 'AssertionError') return error;
    if (caller.signal.aborted) return undefined;
    const excused = {
      aborted: model.closed,
      'page-failed': model.hasFailed,
    };
    return error instanceof IncompleteCatalogError && excused[error.reason] ? undefined : error;
  });
  world.checks.push(check);
}

function command(label: string, run: (model: Model, world: World) => unknown, ifClosed = false) {
  return {
    toString: () => label,
    check: (model: Model) => ifClosed || !model.closed,
    async run(model: Model, world: World) {
      await run(model, world);
      await setImmediate();
      const peeked = world.registry.peek();
      const shown = peeked.length > 0 ? whichVersion(model, peeked) : -1;
      expect(shown).toBeGreaterThanOrEqual(model.shown);
      if (model.closed) expect(shown).toBe(model.shown);
      model.shown = shown;
    },
  };
}

const list = (method: 'list' | 'refresh') =>
  command(method, (model, world) => {
    const oldest = model.versions.length - 1;
    start(model, world, async (signal) => {
      const answer = await world.registry[method]('tools', { signal });
      const tools = Array.isArray(answer) ? answer : world.registry.peek();
      expect(whichVersion(model, tools)).toBeGreaterThanOrEqual(oldest);
    });
  });

/** The server answers with the value that fits only the version which is current at the start. */
const call = (name: string) =>
  command(`call ${name}`, (model, world) => {
    const [value, id] = [model.versions.length - 1, world.callers.length];
    start(model, world, async (signal) => {
      const result = await world.registry.call(name, { value, id }, { signal }).then(
        () => 'accepted',
        (error) => (error instanceof ToolCallError ? error.reason : Promise.reject(error)),
      );
      // An older version may hold only after a walk has failed.
      const possible = model.versions.flatMap((tools, number) => {
        if (number < value && !model.hasFailed) return [];
        if (!tools.some((one) => one.name === name)) return 'unknown-tool';
        return number === value ? 'accepted' : 'invalid-result';
      });
      expect(possible).toContain(result);
      const times = world.arrived.filter((other) => other === id).length;
      expect(times).toBe(result === 'unknown-tool' ? 0 : 1);
    });
  });

const change = (names: string[]) =>
  command(
    `change to ${names.join('')}`,
    (model, { server }) => {
      model.versions.push(versionOf(model.versions.length, names));
      server.change(model.versions.at(-1)!);
    },
    true,
  );

const fail = (times: number) => command(`fail ${times}`, (model) => (model.failures = times));

const abort = (age: number) =>
  command(`abort ${age}`, (_, { callers }) => callers.at(-age)?.abort(), true);

const deliver = (count: number) =>
  command(
    `deliver ${count}`,
    async (_, { scheduler }) => {
      for (let left = count; left > 0 && scheduler.count() > 0; left--) {
        await scheduler.waitNext(1);
        await setImmediate();
      }
    },
    true,
  );

const close = command('close', async (model, { registry }) => {
  model.closed = true;
  await registry.close();
});

const upTo = (max: number) => fc.integer({ min: 1, max });
const anyCommand = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom('list', 'refresh').map(list) },
  { weight: 4, arbitrary: fc.constantFrom(...NAMES).map(call) },
  { weight: 4, arbitrary: fc.shuffledSubarray(NAMES, { minLength: 1 }).map(change) },
  { weight: 2, arbitrary: upTo(4).map(fail) },
  { weight: 2, arbitrary: upTo(3).map(abort) },
  { weight: 8, arbitrary: upTo(8).map(deliver) },
  { weight: 1, arbitrary: fc.constantFrom(close, deliver(20)) },
);

async function play(setup: Setup, commands: Iterable<any>, scheduler: fc.Scheduler) {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  const versions = [versionOf(0, NAMES)];
  const model: Model = { versions, failures: 0, hasFailed: false, closed: false, shown: -1 };
  const { server, client } = await connectScripted(versions[0]!, setup);
  const handler = server.transport.onmessage;
  const registry = new Registry(client, { retries: 1, restarts: 100, backoffMs: 0 });
  const world: World = { registry, server, scheduler, callers: [], checks: [], arrived: [] };
  server.list = async ({ cursor = '0' }) => {
    const [index, { tools }] = [Number(cursor), server];
    const fails = model.failures-- > 0;
    model.hasFailed ||= fails;
    await scheduler.schedule(Promise.resolve(), `page ${index}`);
    const nextCursor = index + 1 < tools.length ? `${index + 1}` : undefined;
    return fails ? refuse() : { tools: tools.slice(index, index + 1), nextCursor };
  };
  server.call = async ({ arguments: { value, id } }) => {
    world.arrived.push(id);
    await scheduler.schedule(Promise.resolve(), `call ${id}`);
    return { content: [], structuredContent: { value } };
  };
  try {
    await fc.asyncModelRun(() => ({ model, real: world }), commands);
    // Every caller gets an answer, and once the server is well a call alone catches up.
    model.failures = 0;
    const problems = await scheduler.waitFor(Promise.all(world.checks));
    expect(problems.filter(Boolean)).toEqual([]);
    now.mockReturnValue(10_000);
    for (const name of model.closed ? [] : NAMES) {
      const result = outcome(registry.call(name, { value: versions.length - 1 }));
      const listed = versions.at(-1)!.some((one) => one.name === name);
      expect(await scheduler.waitFor(result)).toBe(listed ? 'accepted' : 'unknown-tool');
    }
    await registry.close();
    expect(server.transport.onmessage).toBe(handler);
  } finally {
    await registry.close();
    await client.close();
  }
}

afterEach(() => void vi.restoreAllMocks());

test.each(SETUPS)('overlapping callers get whole, current lists over %s', async (_, setup) => {
  const commands = fc.commands([anyCommand], { maxCommands: 30, size: 'max' });
  await fc.assert(
    fc.asyncProperty(commands, fc.scheduler(), (steps, scheduler) => play(setup, steps, scheduler)),
    { seed: 20260728, numRuns: Number(process.env.PAGEWALK_RUNS ?? 150) },
  );
});
