import { featuresOf } from '#cases';
import {
  FORMAT_VERSION,
  RULE_IDS,
  basisOf,
  explain,
  type Finding,
  type Report,
  type RuleId,
  type RuleSettings,
  type RuleStatus,
  type Scenario,
  type Severity,
} from '#model';
import type { NamedResult } from './cause-finder.js';
import type { CaseResult } from './case-result.js';
import type { Example } from './shrink.js';

export interface Tallied extends Example {
  count: number;
  firstCase: Finding['firstCase'];
  revision: CaseResult['revision'];
}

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
  private readonly exercised = new Set<RuleId>();
  private readonly features = new Map<string, number>();
  private readonly notExercised = new Map<string, number>();

  constructor(private readonly rules: RuleSettings) {}

  severityOf(id: string): Severity {
    const { rule, severity } = explain(id) as NonNullable<ReturnType<typeof explain>>;
    const setting = this.rules[rule];
    return setting === 'warn' || setting === 'fail' ? setting : severity;
  }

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
    const severities = [...found.keys()].map((id) => this.severityOf(id));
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
    for (const [id, violation] of found) {
      const known = this.findings.get(id);
      const count = (known?.count ?? 0) + 1;
      const isEarlier = !known || firstCase.index < known.firstCase.index;
      this.findings.set(
        id,
        isEarlier
          ? { count, firstCase, scenario, violation, revision: result.revision }
          : { ...known, count },
      );
    }
    return status;
  }

  report(
    head: Pick<Report, 'client' | 'seed' | 'shard' | 'plan' | 'interrupted'>,
    known = new Set<string>(),
  ): Report {
    const findings = [...this.findings]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([id, { count, firstCase, scenario, violation, revision }]): Finding => ({
        id,
        rule: violation.rule,
        severity: this.severityOf(id),
        basis: basisOf(id, revision ?? head.client.revision),
        message: violation.message,
        count,
        firstCase,
        // Through JSON, so that the report holds nothing that its file would not.
        scenario: JSON.parse(JSON.stringify({ pagewalk: FORMAT_VERSION, ...scenario })) as Scenario,
        subject: violation.subject,
        trace: violation.trace,
        ...(known.has(id) && { known: true }),
      }));
    const statusOf = (rule: RuleId): RuleStatus => {
      if (this.rules[rule] === 'off') return 'off';
      const severities = findings
        .filter((finding) => finding.rule === rule)
        .map((finding) => finding.severity);
      if (severities.includes('fail')) return 'fail';
      return severities[0] ?? (this.exercised.has(rule) ? 'pass' : 'not-exercised');
    };
    return {
      pagewalk: FORMAT_VERSION,
      ...head,
      cases: { ...this.cases },
      rules: Object.fromEntries(RULE_IDS.map((rule) => [rule, statusOf(rule)])) as Report['rules'],
      features: sortedCounts(this.features),
      notExercised: sortedCounts(this.notExercised),
      findings,
      ...(this.stale.size > 0 && { stale: [...this.stale].sort() }),
    };
  }
}
