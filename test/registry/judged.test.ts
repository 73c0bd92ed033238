// The registry must get no finding at all. PAGEWALK_PARITY=full makes each of these a default run.
import { expect, test } from 'vitest';
import { builtInClient } from '#adapters';
import { corpusFor } from '#cases';
import { check } from '#kit';
import { LAST_LEGACY, LIST_KINDS, MODERN, WIRES } from '#model';

const FULL = process.env.PAGEWALK_PARITY === 'full';
const SDKS = [
  { package: '@modelcontextprotocol/sdk', era: 'legacy' },
  { package: '@modelcontextprotocol/client', era: 'legacy' },
  { package: '@modelcontextprotocol/client', era: 'modern' },
] as const;

test('a default run exercises every rule, and finds nothing', async () => {
  const report = await check(await builtInClient('registry'));
  expect(report.findings).toEqual([]);
  expect(new Set(Object.values(report.rules))).toEqual(new Set(['pass']));
});

test.each(SDKS.flatMap((sdk) => WIRES.map((wire) => ({ ...sdk, wire }))))(
  'finds nothing over $package, $era, $wire',
  { timeout: FULL ? 1_800_000 : 180_000 },
  async (options) => {
    const { wire, era } = options;
    const revision = era === 'modern' ? MODERN : LAST_LEGACY;
    const aboutThisWire = corpusFor({ lists: [...LIST_KINDS], revision, wire })
      .filter(({ name, needs }) => needs.wires && !name.includes('.'))
      .map(({ name }) => name);
    const slice = {
      scenarios: ['mid-walk-insertion-live', 'call-after-notification', ...aboutThisWire],
      runs: wire === 'memory' ? 40 : 3,
    };
    const report = await check(await builtInClient('registry', options), FULL ? {} : slice);
    expect(report.client).toMatchObject({ wire, revision });
    expect(report.findings).toEqual([]);
    expect(report.cases.pass).toBeGreaterThan(report.cases.total / 2);
  },
);
