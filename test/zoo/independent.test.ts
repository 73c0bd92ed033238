// The slice that CI runs. `scripts/measure-zoo.ts --part independent` gives each a default run.
import { describe, expect, test } from 'vitest';
import { check } from '#kit';
import { independentBugs, independentClients } from './independent/index.js';
import { problemIds } from './problems.js';

/** By bug: a corpus case that shows it. The others take a whole run. */
const SHOWN_BY = {
  'rpc-uncached-lifetime-page-cap': 'uneven-pages.other-lists.refresh',
  'rpc-lazy-slimmed-schemas': 'keywords-as-properties',
  'rpc-mirror-leading-throttle': 'two-changes',
  'rpc-ttl-cache-sliding-ttl': 'ttl-while-in-use',
  'rpc-ttl-cache-text-subscription-id': 'change-within-ttl',
  'rpc-metered-soft-deadline': 'thousand-pages',
  'rpc-supervisor-forgiving-redial': 'connection-always-closes',
  'rpc-hub-clipped-names': 'long-names',
  'mirror-throttled': 'two-changes',
  'per-turn-last-try': 'changes-during-every-walk',
  'paced-deadline-ends-list': 'many-pages',
  'lazy-fills-defaults': 'required-with-default',
  'preemptive-cut-aliases': 'long-names',
  'desktop app, leading-edge throttle': 'two-changes',
  'agent runtime, flat header lookup': 'nested-header-parameter',
  'editor plug-in, short batches': 'hundred-items',
};

const RISKY_CASES = [
  'two-changes',
  'failed-refresh',
  'old-reply-after-new',
  'page-never-answers',
  'always-status-429',
  'duplicate-with-two-schemas',
];

describe('an independent right client gets no failing finding', () => {
  test.each(independentClients.map((client, seed) => ({ ...client, seed })))(
    '$name',
    async ({ create, seed }) => {
      const report = await check(create(), { scenarios: RISKY_CASES, runs: 10, seed });
      expect(problemIds(report.findings)).toEqual([]);
      expect(report.rules['catalog-incomplete']).toBe('pass');
    },
  );
});

describe('an independent bug is one problem, under its cause', () => {
  test.each(Object.entries(SHOWN_BY))('%s', async (name, scenario) => {
    const { create, expected } = independentBugs.find((bug) => bug.name === name)!;
    const { findings } = await check(create(), { scenarios: [scenario] });
    expect(problemIds(findings)).toEqual([expect.toBeOneOf(expected)]);
  });
});
