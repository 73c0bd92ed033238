import { describe, expect, test } from 'vitest';
import { UNKNOWN_OUTCOME, check, fakeServer, judge, paged, renderTerminal } from '#kit';
import { thin } from '../zoo/index.js';
import { served } from './scribe.js';

describe('each answer has its reason', () => {
  const reasons = (scribe) => scribe.verdict.reasons;

  test.each([
    [served(['a', 'b']).lists('ab'), 'list gave a, b; passed: it has all of version 1'],
    [
      served(['a', 'b']).ask('list').page(1).fail('error').throws(),
      'list threw; allowed: page 2 failed',
    ],
    [
      served(['aa']).ask('list').walk().throws(),
      'list threw; allowed: the list has one item twice',
    ],
    [
      served(['a', 'b']).ask('list').page(1).fail('silence').add({ type: 'hung', ask: 1 }),
      'untested: the client was still waiting for an answer when the watch ended',
    ],
    [
      served(['a']).lists('a').rejects('a', { fits: false }),
      'untested: no valid result was accepted either',
    ],
    [
      served(['a']).lists('a').accepts('a').rejects('a', { fits: false }),
      'call a (wrong-type) threw; passed: the invalid result was rejected',
    ],
    [
      served(['a', 'b']).lists('ab').page(1).accepts('a'),
      'untested: the client was reloading its tools during a call',
    ],
    [
      served(['a'])
        .lists('a')
        .version(['b'])
        .notify()
        .fail('error', undefined)
        .ask('list')
        .gives('a'),
      'allowed: it is an old list, but page 1 failed',
    ],
    [
      served(['a', 'b']).ask('list').page(1).gives('a'),
      'list gave a; violated: The list of tools lacks b',
    ],
  ])('(%#)', (scribe, line) => {
    expect(reasons(scribe).at(-1)).toContain(line);
  });

  test('check hands them over for each case', async () => {
    const seen = {};
    await check(thin(), {
      scenarios: ['page-always-fails'],
      onReasons: (name, lines) => (seen[name] = lines),
    });
    expect(seen['page-always-fails']).toContain('list threw; allowed: page 2 failed');
  });
});

test("a fake server's history is judged on the wire alone", async () => {
  const fake = fakeServer({ tools: paged(2) });
  await fake.transport().send({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  expect(judge(fake.history).violations).toMatchObject([
    {
      rule: 'catalog-incomplete',
      message: expect.stringContaining('Page 2 of tools was never fetched'),
    },
  ]);
});

describe('what cannot be observed accuses nobody', () => {
  const lax = (outcome, observable = {}) => ({
    name: 'lax',
    observable,
    async connect(server) {
      const own: any = await thin().connect(server, []);
      return {
        list: (kind) => own.list(kind),
        call: (name, args) =>
          own
            .call(name, args)
            .catch(() => {})
            .then(() => outcome),
        close: () => own.close(),
      };
    },
  });
  const run = (client) => check(client, { scenarios: ['two-pages'] });

  test('a call may end as unknown', async () => {
    expect((await run(lax({}))).rules['invalid-output-accepted']).toBe('fail');
    expect(await run(lax(UNKNOWN_OUTCOME))).toMatchObject({
      findings: [],
      rules: { 'invalid-output-accepted': 'not-exercised', 'tool-uncallable': 'pass' },
    });
  });

  test('a rule that needs results is left out, and the report says why', async () => {
    const report = await run(lax({}, { results: false }));
    expect(report).toMatchObject({ findings: [], client: { unobserved: ['results'] } });
    expect(renderTerminal(report)).toContain('The adapter does not show: results.');
  });

  test('without refusals, a part of a list is a finding only if the server did nothing wrong', () => {
    const quiet = () => served(['a', 'b']).observing({ refusals: false }).ask('list').page(1);
    expect(quiet().fail('error').gives('a').seen).toEqual([]);
    expect(quiet().gives('a').seen).toEqual(['catalog-incomplete: first-page-only other']);
  });

  test('a misspelt declaration is refused', async () => {
    await expect(run(lax({}, { result: false }))).rejects.toThrow('observable.result');
  });
});
