import { describe, expect, test } from 'vitest';
import { UsageError, type Report } from '#model';
import { check } from '#kit';
import { mergeReports, readReport, renderJson } from '#report';
import { zooClient } from './zoo-client.js';
import { finding, report, rules, scratch } from './samples.js';

const { write } = scratch();

const shard = (index: number, more: Partial<Report> = {}, count = 2) =>
  report(more.findings, { ...more, shard: { index, count } });

test('the files of real shards merge into the bytes of a single run', async () => {
  const client = zooClient('catalog-incomplete/empty-cursor');
  const findings = [{ id: finding().id, scenario: finding().scenario }];
  const baseline = write('baseline.json', JSON.stringify({ pagewalk: 1, findings }));
  const plan = { corpus: false, runs: 60, baseline, settleMs: 200 };
  const whole = await check(client, plan);
  const shards: Report[] = [];
  for (const index of [3, 1, 2]) {
    const part = await check(client, { ...plan, shard: { index, count: 3 } });
    shards.push(readReport(write('shard.json', renderJson(part))));
  }
  expect(whole.stale).toEqual([finding().id]);
  expect(shards.filter((part) => part.findings.length > 0).length).toBeGreaterThan(1);
  expect(renderJson(mergeReports(shards))).toBe(renderJson(whole));
});

test('sums counts, and keeps the earliest failing case of each finding', () => {
  const early = finding(undefined, { firstCase: { index: 1, name: 'a' } });
  const mild = finding(undefined, { firstCase: { index: 0, name: 'b' }, severity: 'warn' });
  const merged = mergeReports([
    shard(1, { findings: [finding()], features: { b: 1 } }),
    shard(2, { findings: [early], features: { b: 2, a: 1 }, interrupted: true }),
  ]);
  expect(merged.findings).toEqual([{ ...early, count: 6 }]);
  expect(merged).toMatchObject({ cases: { total: 20 }, features: { a: 1, b: 3 } });
  expect([merged.shard, merged.stale, merged.interrupted]).toEqual([undefined, undefined, true]);
  expect(early.count).toBe(3);
  const mixed = mergeReports([shard(1, { findings: [mild] }), shard(2, { findings: [early] })]);
  expect(mixed.findings).toEqual([{ ...early, count: 6 }]);
});

test.each([
  ['not-exercised', 'pass', 'pass'],
  ['not-exercised', 'not-exercised', 'not-exercised'],
  ['warn', 'pass', 'warn'],
  ['warn', 'fail', 'fail'],
  ['off', 'off', 'off'],
] as const)('a rule that is %s and %s is %s', (one, other, merged) => {
  const shards = [one, other].map((status, at) =>
    shard(at + 1, { rules: rules({ 'relist-storm': status }) }),
  );
  expect(mergeReports(shards).rules['relist-storm']).toBe(merged);
});

test('a stale entry stands once', () => {
  const stale = [finding().id];
  expect(mergeReports([shard(1, { stale }), shard(2, { stale })]).stale).toEqual(stale);
});

test('the report of a whole run passes through', () => {
  expect(mergeReports([report([finding()])])).toEqual(report([finding()]));
});

const known = finding(undefined, { known: true });

test.each([
  ['no report', []],
  ['shard 2/2 is missing', [shard(1)]],
  ['shard 1/2 is given twice', [shard(1), shard(2), shard(1)]],
  ['there is no shard 3/2', [shard(1), shard(2), shard(3)]],
  ['report 2 is of a whole run', [shard(1), report()]],
  ['the number of shards: 2 and 3', [shard(1), shard(2, {}, 3)]],
  ['the seed: 1 and 2', [shard(1), shard(2, { seed: 2 })]],
  ['the client', [shard(1), shard(2, { client: { ...report().client, wire: 'http' } })]],
  ['rules that are off', [shard(1), shard(2, { rules: rules({ 'relist-storm': 'off' }) })]],
  ['their baseline', [shard(1, { findings: [finding()] }), shard(2, { findings: [known] })]],
])('refuses: %s', (cause, reports) => {
  expect(() => mergeReports(reports)).toThrow(UsageError);
  expect(() => mergeReports(reports)).toThrow(cause);
});

describe('shards of different runs', () => {
  const thin = zooClient('thin');
  const tool = (name) => ({ name, inputSchema: { type: 'object' } });
  const base = { corpus: false, runs: 2 };
  const run = (index, plan, client = thin) =>
    check(client, { ...plan, shard: { index, count: 2 } });
  const emptyBaseline = write('empty.json', JSON.stringify({ pagewalk: 1, findings: [] }));
  const findings = [{ id: finding().id, scenario: finding().scenario }];
  const baseline = write('one.json', JSON.stringify({ pagewalk: 1, findings }));

  test.each([
    ['runs: 2 and 1', {}, { runs: 1 }],
    ['corpus', { signal: AbortSignal.abort() }, { signal: AbortSignal.abort(), corpus: true }],
    ['scenarios', { scenarios: ['two-pages'] }, { scenarios: ['empty-cursor'] }],
    ['catalog', { catalog: [tool('a')] }, { catalog: [tool('b')] }],
    ['baseline', { baseline: emptyBaseline }, { baseline }],
    ['checkStale', { baseline }, { baseline, checkStale: false }],
    ['rules', {}, { rules: { 'catalog-incomplete': 'warn' } }],
    ['settleMs', {}, { settleMs: 1000 }],
    ['timeoutMs', {}, { timeoutMs: 9000 }],
  ])('are refused for their %s', async (what, one, other) => {
    const shards = [await run(1, { ...base, ...one }), await run(2, { ...base, ...other })];
    expect(() => mergeReports(shards)).toThrow(`the reports differ in ${what}`);
  });

  test('are refused for the lists that their clients read', async () => {
    const shards = [await run(1, base), await run(2, base, { ...thin, lists: ['tools'] })];
    expect(() => mergeReports(shards)).toThrow('the reports differ in lists');
  });

  test('are not told apart by a default that is spelt out, or by the order of rules', async () => {
    const rules = [
      ['relist-storm', 'warn'],
      ['catalog-stale', 'off'],
    ];
    const shards = [
      await run(1, { ...base, rules: Object.fromEntries(rules) }),
      await run(2, { ...base, rules: Object.fromEntries(rules.toReversed()) }),
    ];
    expect(mergeReports(shards).cases.total).toBe(2);
  });

  test('are refused by their sizes if they name no plan, and never mix with those that do', async () => {
    const cases = { ...report().cases, total: 12 };
    expect(() => mergeReports([shard(1, { cases }), shard(2)])).toThrow('12 and 10 cases');
    const [one, { plan: _plan, ...other }] = [await run(1, base), await run(2, base)];
    expect(() => mergeReports([one, other])).toThrow('different releases');
  });
});
