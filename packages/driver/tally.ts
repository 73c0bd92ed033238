import { featuresOf } from '#cases';
import {
  FORMAT_VERSION,
  RULE_IDS,
  basisOf,
  byExample,
  explain,
  LAST_LEGACY,
  REPORT_VERSION,
  severityOf,
  type Revision,
  type Finding,
  type Report,
  type RuleId,
  type RuleSettings,
  type RuleStatus,
  type Scenario,
  type Severity,
} from '#model';
import type { Example } from './cause-finder.js';
import type { NamedResult } from './investigator.js';

export interface Tallied extends Example {
  count: number;
  firstCase: Finding['firstCase'];
  revision: Revision;
  severity: Severity;
  experiment?: Finding['experiment'];
}

/** Through JSON, so that the report holds nothing that its file would not. */
const asInFile = (scenario: Scenario): Scenario =>
  JSON.parse(JSON.stringify({ pagewalk: FORMAT_VERSION, ...scenario })) as Scenario;

const sortedCounts = (counts: Map<string, number>): Record<string, number> =>
  Object.fromEntries([...counts].sort(([a], [b]) => (a < b ? -1 : 1)));

function countEach(counts: Map<string, number>, keys: Iterable<string>): void {
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Adds up cases, in any order, and keeps one example of each finding. */
export class Tally {
  readonly cases = { total: 0, pass: 0, warn: 0, fail: 0, skipped: 0 };
  readonly findings = new Map<string, Tallied>();
  readonly stale = new Set<string>();
  noVerdict: string | undefined;
  private readonly exercised = new Set<RuleId>();
  private readonly features = new Map<string, number>();
  private readonly notExercised = new Map<string, number>();

  constructor(private readonly rules: RuleSettings) {}

  skip(reason: string): void {
    this.cases.total++;
    this.cases.skipped++;
    countEach(this.notExercised, [reason]);
  }

  /** Returns the status of the case. */
  add(
    firstCase: Finding['firstCase'],
    scenario: Scenario,
    { result, found }: NamedResult,
  ): 'pass' | 'skipped' | Severity {
    const { revision = LAST_LEGACY } = result;
    const severities = Array.from(found, ([id, { rule }]) => {
      const setting = this.rules[rule];
      return setting === 'warn' || setting === 'fail' ? setting : severityOf(id, revision);
    });
    const status = severities.includes('fail')
      ? 'fail'
      : (severities[0] ?? (result.skipped === undefined ? 'pass' : 'skipped'));
    this.cases.total++;
    this.cases[status]++;
    for (const rule of result.exercised) this.exercised.add(rule);
    if (status !== 'skipped') countEach(this.features, featuresOf(scenario));
    countEach(this.notExercised, [
      ...result.notExercised,
      ...(result.skipped === undefined ? [] : [result.skipped]),
    ]);
    for (const [index, [id, violation]] of [...found].entries()) {
      const known = this.findings.get(id);
      const count = (known?.count ?? 0) + 1;
      const example = {
        firstCase,
        scenario,
        violation,
        revision,
        severity: severities[index] as Severity,
      };
      this.findings.set(id, {
        ...(known && byExample(known, example) < 0 ? known : example),
        count,
      });
    }
    return status;
  }

  report(
    head: Pick<Report, 'client' | 'seed' | 'shard' | 'plan' | 'interrupted'>,
    known = new Set<string>(),
  ): Report {
    const findings = [...this.findings]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(
        ([
          id,
          { count, firstCase, scenario, violation, revision, severity, experiment },
        ]): Finding => ({
          id,
          rule: violation.rule,
          severity,
          basis: basisOf(
            id,
            revision,
            experiment?.feature === explain(id)?.feature || known.has(id),
          ),
          revision,
          message: violation.message,
          count,
          firstCase,
          scenario: asInFile(scenario),
          ...(experiment && { experiment: { ...experiment, twin: asInFile(experiment.twin) } }),
          subject: violation.subject,
          trace: violation.trace,
          ...(known.has(id) && { known: true }),
        }),
      );
    const statusOf = (rule: RuleId): RuleStatus => {
      if (this.rules[rule] === 'off') return 'off';
      const severities = findings
        .filter((finding) => finding.rule === rule)
        .map((finding) => finding.severity);
      if (severities.includes('fail')) return 'fail';
      return severities[0] ?? (this.exercised.has(rule) ? 'pass' : 'not-exercised');
    };
    return {
      pagewalk: REPORT_VERSION,
      ...head,
      cases: { ...this.cases },
      rules: Object.fromEntries(RULE_IDS.map((rule) => [rule, statusOf(rule)])) as Report['rules'],
      features: sortedCounts(this.features),
      notExercised: sortedCounts(this.notExercised),
      findings,
      ...(this.stale.size > 0 && { stale: [...this.stale].sort() }),
      ...(this.noVerdict !== undefined && { noVerdict: this.noVerdict }),
    };
  }
}
