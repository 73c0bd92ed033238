// The files in each folder were written by that release. They are never edited or written again.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { check, failed, renderHtml, renderJson, renderJunit, renderTerminal } from '#kit';
import { mergeReports, readBaseline, readReport, readScenario } from '#report';
import { readCatalog } from '../../packages/cli/commands/check/catalog-file.js';
import { project } from '../cli/support.js';
import { connected, started } from '../server/raw.js';

const EVICTION = 'invalid-output-accepted/earlier-page';
const sdk = await builtInClient('sdk');
const idsOf = ({ findings }) => findings.map(({ id }) => id);

describe.each(['0.1.0'])('stored by %s', (release) => {
  const path = (name: string) => join(import.meta.dirname, release, `${name}.json`);
  const stored = (name: string) => JSON.parse(readFileSync(path(name), 'utf8'));

  test('a scenario opens whole, and plays', async () => {
    const scenario = readScenario(path('scenario'));
    expect(scenario).toEqual(stored('scenario'));
    const { page, request } = await connected(started(scenario));
    expect([await page(), await page('')]).toEqual([
      ['add', ''],
      ['tool_b', undefined],
    ]);
    expect((await request('prompts/list')).error.code).toBe(-32603);
    const { result } = await request('tools/call', { name: 'add', arguments: { a: 1, b: 2 } });
    expect(result.structuredContent).toEqual({ sum: 3 });
    expect(idsOf(await check(sdk, { scenarios: [scenario] }))).toContain(EVICTION);
  });

  test('a recording opens whole, is served, and is a catalog', async () => {
    const recording = stored('recording');
    const itemsOf = (list) => recording[list].pages.flatMap(({ items }) => items);
    expect(readScenario(path('recording'))).toEqual(recording);
    const fake = started(readScenario(path('recording')));
    for (const list of ['tools', 'prompts', 'resources', 'resourceTemplates'] as const) {
      expect(fake.definitions(list)).toEqual(itemsOf(list));
    }
    const catalog = readCatalog(path('recording'));
    expect(catalog).toEqual(itemsOf('tools'));
    expect(idsOf(await check(sdk, { catalog, scenarios: ['whole-catalog'] }))).toContain(EVICTION);
  });

  test('a baseline opens whole, excuses its finding, and goes stale with the fix', async () => {
    const baseline = path('baseline');
    expect(readBaseline(baseline)).toEqual(stored('baseline').findings);
    const report = await check(sdk, { baseline, scenarios: ['two-pages'] });
    expect(report.findings).toContainEqual(expect.objectContaining({ id: EVICTION, known: true }));
    expect(failed(report)).toBe(false);
    const fixed = await check(await builtInClient('registry'), {
      baseline,
      corpus: false,
      runs: 0,
    });
    expect(fixed.stale).toEqual([EVICTION]);
  });

  test.each(['report', 'shard-1', 'shard-2'])('%s opens whole, and is rendered', (name) => {
    const report = readReport(path(name));
    // Version 2 has another name for the basis `registry`.
    const renamed = JSON.stringify(stored(name)).replaceAll(
      '"level":"registry"',
      '"level":"policy"',
    );
    expect(JSON.parse(renderJson(report))).toMatchObject({ ...JSON.parse(renamed), pagewalk: 2 });
    expect(failed(report)).toBe(true);
    for (const render of [renderTerminal, renderHtml, renderJunit]) {
      for (const id of idsOf(stored(name))) expect(render(report)).toContain(id);
    }
  });

  test('shards merge into the report of their whole run', () => {
    const merged = mergeReports([readReport(path('shard-2')), readReport(path('shard-1'))]);
    expect(renderJson(merged)).toBe(renderJson(readReport(path('report'))));
  });

  test("a report's finding is replayed, and repro writes a script for it", async () => {
    const { scenario } = readReport(path('report')).findings.find(({ id }) => id === EVICTION)!;
    expect(idsOf(await check(sdk, { scenarios: [scenario] }))).toContain(EVICTION);
    const here = project();
    const { exitCode } = await here.pagewalk('repro', path('report'), EVICTION, '-o', 'repro.mjs');
    expect(exitCode).toBe(0);
    expect(here.read('repro.mjs')).toContain('tool_a');
  });
});
