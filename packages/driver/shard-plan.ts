import { createHash } from 'node:crypto';
import { corpus } from '#cases';
import type { Report, CheckSettings } from '#model';
import { extentOf, type Plan } from './plan.js';
import type { CaseRunner } from './runner.js';

const digest = (list: unknown[] | undefined): string =>
  list?.length
    ? `${list.length} (${createHash('sha256').update(JSON.stringify(list)).digest('hex').slice(0, 12)})`
    : 'none';

/** All that decides a run's cases and verdicts, beside the seed and the client's name. */
export function describePlan(
  plan: Plan,
  { rules = {}, settleMs, timeoutMs }: CheckSettings,
  { lists, neighbours }: CaseRunner['client'],
): NonNullable<Report['plan']> {
  const { runs, withCorpus } = extentOf(plan);
  const settings = Object.entries(rules).map(([rule, setting]) => `${rule}=${setting}`);
  return {
    runs: String(runs),
    corpus: digest(withCorpus ? corpus().map(({ name }) => name) : []),
    scenarios: digest(plan.scenarios),
    catalog: digest(plan.catalog),
    baseline: digest(plan.baseline),
    checkStale: String(plan.checkStale !== false),
    rules: settings.sort().join(', ') || 'none',
    settleMs: String(settleMs ?? 'default'),
    timeoutMs: String(timeoutMs ?? 'default'),
    lists: lists.join(', '),
    neighbours: String(neighbours),
  };
}
