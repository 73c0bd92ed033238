import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RealCatalog, corpus, featuresOf, generatedCases, namedCase, scenarios } from '#cases';
import {
  LIST_KINDS,
  RULE_IDS,
  SEEN,
  explainRule,
  digest,
  itemOf,
  listingsOf,
  parseScenario,
  type Scenario,
} from '#model';

const first = (target, seed, count) =>
  Array.from({ length: count }, (_, index) => generatedCases(target, seed)(index));
const itemsOf = (scenario) =>
  listingsOf(scenario).flatMap(({ list, listing }) =>
    listing.pages.flatMap((page) => page.items.map((item) => itemOf(list, item))),
  );

test('the corpus has distinct names, marks every definition and goes past every silent cap', () => {
  const names = corpus().map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  const isolating = RULE_IDS.flatMap(explainRule).flatMap(({ isolatedBy }) =>
    isolatedBy === SEEN ? [] : isolatedBy,
  );
  expect(isolating.filter((name) => !names.includes(name))).toEqual([]);
  expect(
    corpus()
      .flatMap((named) => itemsOf(named.scenario()))
      .filter((item) => !item.marker),
  ).toEqual([]);
  expect(namedCase('thousand-pages').scenario().tools!.pages.length).toBeGreaterThan(1000);
  expect(itemsOf(namedCase('huge-page').scenario()).length).toBeGreaterThan(1000);
  expect(JSON.stringify(namedCase('megabyte-catalog').scenario()).length).toBeGreaterThan(2 ** 20);
});

test('an unknown name gets similar ones', () => {
  expect(() => namedCase('emty-cursor')).toThrow(/Similar: empty-cursor/);
});

test('generated cases are valid, and offer only what the target can meet', () => {
  for (const revision of ['2025-06-18', '2026-07-28'] as const) {
    for (const wire of ['memory', 'http'] as const) {
      const cases = fc.sample(
        scenarios({ lists: [...LIST_KINDS], revision, wire, neighbours: 1 }),
        { seed: 1, numRuns: 400 },
      );
      const features = new Set(cases.flatMap((scenario) => featuresOf(parseScenario(scenario))));
      expect(features.has('ttlMs')).toBe(revision === '2026-07-28');
      expect(features.has('fault: http-status')).toBe(wire === 'http');
      expect(features.has('cycle') || features.has('endless list')).toBe(false);
    }
  }
  expect(
    first({ lists: ['tools'], observable: { steps: false } }, 1, 30).filter(
      (scenario) => scenario.steps,
    ),
  ).toEqual([]);
});

test('a seed means the same cases, and other seeds mean others', () => {
  const target = { lists: ['tools'] };
  expect(digest(first(target, 7, 60))).toBe(digest(first(target, 7, 60)));
  expect(
    new Set([0, 1, 2, -1, 2 ** 32 + 1].map((seed) => digest(first(target, seed, 3)))).size,
  ).toBe(5);
});

test("a user's own property shrinks to the heart of its failure", () => {
  const hasEmptyCursor = ({ tools }: Scenario) =>
    tools?.pages.some((page, index) => page.next === '' && index < tools.pages.length - 1) ?? false;
  const { counterexample } = fc.check(
    fc.property(scenarios(), (scenario) => !hasEmptyCursor(scenario)),
    { seed: 3 },
  );
  expect(counterexample).toEqual([{ tools: { pages: [{ items: [], next: '' }, { items: [] }] } }]);
});

test('real definitions stand in for made-up ones, the same in every version', () => {
  const catalog = new RealCatalog([{ name: 'real', inputSchema: { type: 'object' } }]);
  const laid = catalog.layInto(namedCase('item-added').scenario(), 0);
  expect(itemsOf(laid).map((item) => item.identity)).toEqual(['real', 'real', 'tool_b']);
  expect(itemsOf(laid)[0]?.marker).toBeDefined();
});
