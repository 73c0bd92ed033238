import { wireCase, type CaseResult } from '#driver';
import type { History, Report } from '#model';

export const WIRE_LIMITS =
  'Judged on the wire alone: pages never fetched, altered cursors and loops.\n' +
  'The wire does not show what a client keeps, displays or validates.\n';

/** What the wire proves. Of a client that asked for no list it proves nothing, not even a pass. */
export function wireVerdict(history: History, refused = false): CaseResult {
  const result = wireCase(history, { refused });
  const asked = history.some((event) => event.type === 'request');
  return asked ? result : { ...result, skipped: 'the client asked for no list' };
}

const WIRE_RULES = new Set(['catalog-incomplete', 'cursor-altered', 'walk-unbounded']);

/** For the terminal: `WIRE_LIMITS` says in two lines why the other rules were not exercised. */
export function withoutAdapterRules(report: Report): Report {
  const rules = Object.entries(report.rules).filter(
    ([rule, status]) => status !== 'not-exercised' || WIRE_RULES.has(rule),
  );
  return { ...report, rules: Object.fromEntries(rules) as Report['rules'] };
}
