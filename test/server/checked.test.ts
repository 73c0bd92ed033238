import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { check } from '#kit';
import { paged, rpcError } from '#model';

const tools = paged(['a', 'b']);
const at = (point, ...actions) => ({ tools, onRequest: [{ at: point, actions }] });
const checked = async (name, options, ...scenarios) =>
  check(await builtInClient(name, options), { scenarios, runs: 0 });

describe.each([{ wire: 'memory' }, { wire: 'sse' }, { wire: 'memory', era: 'modern' }])(
  '%j',
  (options) => {
    test('a right client passes whatever the server does at a scripted point', async () => {
      const { findings, cases } = await checked(
        'registry',
        options,
        // Longer than this test may take in real time.
        at({ page: 2 }, { do: 'wait', ms: 400_000 }),
        at({ page: 2 }, { do: 'request', method: 'ping' }, { do: 'log', level: 'info', data: 1 }),
        at({ page: 2 }, { do: 'restart', tools: paged(['c', 'd']) }),
        at({ page: 2 }, { do: 'close' }),
        at({ tool: 'a' }, { do: 'reorder' }, { do: 'request', method: 'roots/list' }),
        { tools, framing: { newline: 'crlf', comments: true, multiline: true, coalesce: true } },
        { tools, handlers: { a: [rpcError(1, 'No'), { structuredContent: { value: 1 } }] } },
      );
      expect([findings, cases.pass]).toEqual([[], 7]);
    });
  },
);

test('a fault is found over HTTP+SSE', async () => {
  const { findings, client } = await checked('sdk', { wire: 'sse' }, { tools });
  expect(client.wire).toBe('sse');
  expect(findings.map(({ id }) => id)).toContain('invalid-output-accepted/earlier-page');
});

test.each([
  [{ tools, handlers: { a: () => 'x' } }, 'a function works only in fakeServer()'],
  [{ tools, methods: { 'tools/list': {} } }, 'its own tools/list cannot be judged'],
  [at({ tool: 'a' }, { do: 'close' }), 'close can be judged only at a page'],
  [at({ tool: 'a' }, { do: 'wait', ms: 5000 }), 'waits of over 1000 ms'],
])('check refuses %j', async (scenario, message) => {
  await expect(checked('registry', {}, scenario)).rejects.toThrow(message);
});
