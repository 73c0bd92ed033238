import { judge } from '#judge';
import {
  LAST_LEGACY,
  WIRE_ONLY,
  explain,
  weakestBasis,
  type History,
  type Report,
  type Scenario,
  type Wire,
} from '#model';
import { resultOf, type TracedViolation } from './case-result.js';
import { reportedClient } from './control.js';
import { Tally } from './tally.js';

/** Without experiments a cause is named only if the history leaves no other. */
function idOf({ rule, causes }: TracedViolation): string {
  const first = `${rule}/${causes[0]}`;
  return causes.length === 1 || explain(first)?.seen ? first : `${rule}/other`;
}

/** The report of a fake server's history, which cannot be run again. */
export function reportOfHistory(scenario: Scenario, history: History, wire: Wire): Report {
  const result = resultOf(history, judge(history));
  const found = new Map(result.violations.map((violation) => [idOf(violation), violation]));
  const tally = new Tally({});
  tally.add({ index: 0, name: scenario.name ?? 'scenario' }, scenario, { result, found });
  const client = { name: 'the client', revision: result.revision ?? LAST_LEGACY, wire };
  const report = tally.report({ client: reportedClient(client, WIRE_ONLY), seed: 0 });
  for (const finding of report.findings) {
    const open = found.get(finding.id)?.causes.filter((cause) => cause !== 'other') ?? [];
    if (!finding.id.endsWith('/other') || open.length === 0) continue;
    finding.message += ` The cause may be ${open.join(' or ')}.`;
    finding.basis = weakestBasis(
      open.map((cause) => `${finding.rule}/${cause}`),
      client.revision,
    );
  }
  return report;
}
