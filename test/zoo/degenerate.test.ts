import { expect, test } from 'vitest';
import { check, failed } from '#kit';
import { UsageError, type Connection } from '#model';
import { thin } from './index.js';

const refuse = () => Promise.reject(new Error('no'));

const DEGENERATE: Record<string, (right: Required<Connection>) => Partial<Connection>> = {
  'lists nothing': () => ({ list: async () => [] }),
  'lists nothing after a whole walk': (right) => ({
    list: (kind) => right.list(kind).then(() => []),
  }),
  'always throws': () => ({ list: refuse, call: refuse }),
  'always says incomplete': () => ({ list: async () => ({ entries: [], incomplete: true }) }),
  'rejects every result': (right) => ({ call: (...call) => right.call(...call).then(refuse) }),
  'accepts every result': (right) => ({ call: (...call) => right.call(...call).catch(() => ({})) }),
  'rejects every call unsent': () => ({ call: refuse }),
  'resolves every call unsent': () => ({ call: async () => ({}) }),
};

/** A run does not pass if a finding fails, or if the control case already blames the adapter. */
async function passes(replace: (typeof DEGENERATE)[string]) {
  const client = thin();
  const connect: typeof client.connect = async (...servers) => {
    const right = (await client.connect(...servers)) as Required<Connection>;
    return {
      list: (kind) => right.list(kind),
      call: (name, args) => right.call(name, args),
      close: () => right.close(),
      ...replace(right),
    };
  };
  try {
    return !failed(await check({ ...client, connect }, { corpus: false, runs: 10 }));
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

test('the client that they are made from passes', async () => {
  expect(await passes(() => ({}))).toBe(true);
});

test.for(Object.keys(DEGENERATE))('a client that %s does not pass', async (name) => {
  expect(await passes(DEGENERATE[name]!)).toBe(false);
});
