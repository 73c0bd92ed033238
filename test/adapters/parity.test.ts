// Each corpus case must get one verdict on every wire. PAGEWALK_PARITY=full runs the whole corpus.
import { describe, expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { corpusFor, namedCase, type NamedCase } from '#cases';
import { Waits, localRunner, type CaseResult } from '#driver';
import { LAST_LEGACY, LIST_KINDS, MODERN, WIRES } from '#model';

const SLICE = [
  'two-pages',
  'empty-cursor.other-lists',
  'identical-empty-pages',
  'call-after-notification',
  'mid-walk-insertion-live',
];
const OPTIONS = new Waits({ settleMs: 2000, timeoutMs: 30_000 }).options('usual');

/** The one difference allowed: HTTP does not order a notification, so there a mix only warns. */
function verdictOf({ violations }: CaseResult): string[] {
  const ids = violations.map(({ rule, causes }) => `${rule}/${causes[0]}`);
  return [...new Set(ids.map((id) => id.replace('unordered-notif', 'ignored-notif')))].sort();
}

/** A hang-up ends a connection in memory and on stdio, but only one request on HTTP. */
function isAboutAWire(named: NamedCase): boolean {
  return (
    !!(named.needs.wire ?? named.needs.virtualClock) ||
    !!named.scenario().faults?.some(({ type }) => type === 'close')
  );
}

describe.each([
  ['sdk', 'legacy', LAST_LEGACY],
  ['sdk-v2', 'legacy', LAST_LEGACY],
  ['sdk-v2', 'modern', MODERN],
] as const)('%s, %s', (name, era, revision) => {
  const cases =
    process.env.PAGEWALK_PARITY === 'full'
      ? corpusFor({ lists: [...LIST_KINDS], revision }).filter((named) => !isAboutAWire(named))
      : SLICE.map(namedCase);

  test.each(cases.map((named) => named.name))('%s', async (caseName) => {
    const verdicts: Record<string, string[]> = {};
    for (const wire of WIRES) {
      const runner = localRunner(await builtInClient(name, { era, wire }));
      const scenario = namedCase(caseName).scenario();
      const result = await runner.run(scenario, OPTIONS);
      await runner.stop();
      if (scenario.tools && !scenario.revision) expect(result).toMatchObject({ wire, revision });
      verdicts[wire] = verdictOf(result);
    }
    const { memory } = verdicts;
    expect(verdicts).toEqual({ memory, http: memory, stdio: memory, sse: memory });
  });
});
