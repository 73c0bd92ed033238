import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paged, type BaselineEntry, type Report } from '#model';
import { readBaseline, updateBaseline } from '#report';
import { finding, report, rules, scratch } from './samples.js';

const { folder, write } = scratch();
const path = join(folder, 'baseline.json');
const [EMPTY, EVICTION] = ['catalog-incomplete/empty-cursor', finding().id];
const stored = { id: EVICTION, scenario: { tools: paged(5) } };

function updated(run: Report, previous: BaselineEntry[]) {
  write('baseline.json', JSON.stringify({ pagewalk: 1, findings: previous }));
  updateBaseline(path, run, previous);
  return readBaseline(path);
}

test('is versioned and sorted, and holds failing findings only', () => {
  const warning = finding('relist-storm/burst', { severity: 'warn' });
  const entries = updated(report([finding(EVICTION), warning, finding(EMPTY)]), []);
  expect(entries.map(({ id }) => id)).toEqual([EMPTY, EVICTION]);
  expect(readFileSync(path, 'utf8')).toMatch(/^\{\n {2}"pagewalk": 1,\n[^]*\}\n$/);
});

test('keeps the stored scenario of an id that is still found', () => {
  expect(updated(report([finding(EVICTION, { known: true })]), [stored])).toEqual([stored]);
});

test.each<Partial<Report>>([
  {},
  { shard: { index: 1, count: 2 } },
  { interrupted: true },
  { rules: rules({ 'invalid-output-accepted': 'off' }) },
])('keeps an entry that the run did not meet: %j', (partial) => {
  expect(updated(report([], partial), [stored])).toEqual([stored]);
});

test('leaves the file alone if nothing changes, and writes a first one even if empty', () => {
  updated(report(), [stored]);
  expect(readFileSync(path, 'utf8')).not.toContain('\n');
  updateBaseline(join(folder, 'first.json'), report(), []);
  expect(readBaseline(join(folder, 'first.json'))).toEqual([]);
});

test('drops a stale entry, unless another scenario still shows its id', () => {
  expect(updated(report([], { stale: [EVICTION] }), [stored])).toEqual([]);
  expect(updated(report([finding(EVICTION)], { stale: [EVICTION] }), [stored])).toEqual([
    { id: EVICTION, scenario: finding().scenario },
  ]);
});

test.each([
  [[stored, stored], `findings[1]: ${EVICTION} stands twice`],
  [[{ id: EVICTION }], 'findings[0].scenario: missing'],
  [[{ ...stored, id: 'no-rule/other' }], 'findings[0].id: expected the id of a finding'],
  [[{ ...stored, scenario: { faults: 1 } }], 'findings[0].scenario: faults:'],
])('refuses a bad entry: %#', (findings, cause) => {
  const bad = write('bad.json', JSON.stringify({ pagewalk: 1, findings }));
  expect(() => readBaseline(bad)).toThrow(`${bad}: ${cause}`);
});
