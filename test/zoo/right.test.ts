import { describe, test } from 'vitest';
import { check } from '#kit';
import type { Report } from '#model';
import { rightClients, thin, type Era } from './index.js';

const ERAS: Era[] = ['legacy', 'modern'];
const SLICES = [
  { wire: 'memory', runs: 40 },
  { wire: 'http', runs: 6 },
  { wire: 'stdio', runs: 2 },
] as const;

const alarmsIn = ({ findings }: Report) =>
  findings
    .filter(({ severity }) => severity === 'fail')
    .map(({ id, message, scenario }) => `${id}: ${message} ${JSON.stringify(scenario)}`);

describe.concurrent('a right client gets no failing finding', () => {
  rightClients.forEach((create, index) => {
    const { name } = create();

    // The corpus is the costly part, so the clients take the eras in turn.
    const corpusEra = ERAS[index % ERAS.length]!;
    test(`${name}: the corpus, ${corpusEra}`, async ({ expect }) => {
      const report = await check(create({ era: corpusEra }), { runs: 0 });
      expect(alarmsIn(report)).toEqual([]);
      expect(report.rules['catalog-incomplete']).toBe('pass');
      expect(report.rules['invalid-output-accepted']).toBe('pass');
    });

    for (const era of ERAS) {
      for (const { wire, runs } of SLICES) {
        test(`${name}: ${runs} generated cases, ${wire}, ${era}`, async ({ expect }) => {
          const report = await check(create({ wire, era }), { seed: index, runs, corpus: false });
          expect(alarmsIn(report)).toEqual([]);
          expect(report.client.wire).toBe(wire);
          expect(report.client.revision >= '2026-07-28').toBe(era === 'modern');
          expect(report.cases.skipped).toBeLessThan(runs);
        });
      }
    }
  });

  test('the thin client gets no warning either', async ({ expect }) => {
    const report = await check(thin({ era: 'modern' }), { runs: 40 });
    expect(report.findings).toEqual([]);
  });
});
