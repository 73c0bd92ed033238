import { describe, test } from 'vitest';
import { check } from '#kit';
import type { Report } from '#model';
import { rightClients, thin, type Era } from './index.js';

const ERAS: Era[] = ['legacy', 'modern'];

const alarmsIn = ({ findings }: Report) =>
  findings
    .filter(({ severity }) => severity === 'fail')
    .map(({ id, message, scenario }) => `${id}: ${message} ${JSON.stringify(scenario)}`);

describe.concurrent.each(ERAS)('right clients, %s era', (era) => {
  rightClients.forEach((create, index) => {
    const { name } = create();

    test(`${name} passes the corpus and generated cases in memory`, async ({ expect }) => {
      const report = await check(create({ era }), { seed: index, runs: 30 });
      expect(alarmsIn(report)).toEqual([]);
      expect(report.rules['catalog-incomplete']).toBe('pass');
      expect(report.rules['invalid-output-accepted']).toBe('pass');
    });

    test.for([
      ['http', 15],
      ['stdio', 3],
    ] as const)(`${name} passes generated cases over %s`, async ([wire, runs], { expect }) => {
      const report = await check(create({ wire, era }), { seed: index, runs, corpus: false });
      expect(alarmsIn(report)).toEqual([]);
      expect(report.client.wire).toBe(wire);
      expect(report.cases.skipped).toBeLessThan(runs);
    });
  });

  test('the thin client is put to every test, and gets no warning', async ({ expect }) => {
    const report = await check(thin({ era }), { runs: 0 });
    expect(report.findings).toEqual([]);
    expect(report.client.revision).toBe(era === 'modern' ? '2026-07-28' : '2025-11-25');
  });
});
