import { LAST_LEGACY, type Report, type Scenario } from '#model';
import type { CaseResult } from './runner.js';
import { Tally, type RuleSettings } from './tally.js';

/** The report of one case that cannot be run again, so each finding takes its most specific cause. */
export function reportOfCase(
  name: string,
  scenario: Scenario,
  result: CaseResult,
  rules: RuleSettings = {},
): Report {
  const sightings = result.sightings.filter(({ rule }) => rules[rule] !== 'off');
  const found = new Map(
    sightings.map((sighting) => {
      const cause = sighting.causes.findLast((open) => open !== 'other') ?? 'other';
      return [`${sighting.rule}/${cause}`, sighting];
    }),
  );
  const tally = new Tally(rules);
  tally.add({ index: 0, name: scenario.name ?? 'scenario' }, scenario, { result, found });
  const { revision = LAST_LEGACY, wire = 'stdio' } = result;
  return tally.report({ client: { name, revision, wire }, seed: 0 });
}
