import { judge } from '#judge';
import {
  LAST_LEGACY,
  WIRE_ONLY,
  type History,
  type Report,
  type Scenario,
  type Wire,
} from '#model';
import { resultOf } from './case-result.js';
import { reportedClient } from './control.js';
import { Tally } from './tally.js';

/** The report of a fake server's history. It cannot be run again, so each finding takes its most specific cause. */
export function reportOfHistory(scenario: Scenario, history: History, wire: Wire): Report {
  const result = resultOf(history, judge(history));
  const found = new Map(
    result.violations.map((violation) => {
      const cause = violation.causes.findLast((open) => open !== 'other') ?? 'other';
      return [`${violation.rule}/${cause}`, violation];
    }),
  );
  const tally = new Tally({});
  tally.add({ index: 0, name: scenario.name ?? 'scenario' }, scenario, { result, found });
  const client = { name: 'the client', revision: result.revision ?? LAST_LEGACY, wire };
  return tally.report({ client: reportedClient(client, WIRE_ONLY), seed: 0 });
}
