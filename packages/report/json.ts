import { REPORT_VERSION, RULE_IDS, parseVersioned, type Report, type Scenario } from '#model';
import { readJsonFile } from './files.js';
import { checkFindings, reportSchema } from './schemas.js';
import { compareText, jsonText } from './text.js';

export function readReport(path: string): Report {
  const report = parseVersioned(reportSchema, readJsonFile(path), path, REPORT_VERSION);
  checkFindings(report.findings, path);
  // Version 1 called the basis `policy` `registry`, and judged each finding in the client's own revision.
  for (const finding of report.findings) {
    if (finding.basis.level === 'registry') finding.basis.level = 'policy';
    finding.revision ??= (finding.scenario as Scenario).revision ?? report.client.revision;
  }
  return { ...report, pagewalk: REPORT_VERSION } as Report;
}

function inOrder<Value extends object>(value: Value, keys: (keyof Value)[]): Value {
  const present = keys.filter((key) => value[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, value[key]])) as Value;
}

const byName = (counts: Record<string, number>): Record<string, number> =>
  inOrder(counts, Object.keys(counts).sort(compareText));

/** The report with its keys and findings in the one order that files have. */
export function canonical(report: Report): Report {
  const { entries } = reportSchema;
  const keysOf = <Keys extends object>(object: Keys): (keyof Keys)[] =>
    Object.keys(object) as (keyof Keys)[];
  const sorted: Report = {
    ...report,
    client: inOrder(report.client, keysOf(entries.client.entries)),
    cases: inOrder(report.cases, keysOf(entries.cases.entries)),
    rules: inOrder(report.rules, RULE_IDS),
    features: byName(report.features),
    notExercised: byName(report.notExercised),
    findings: report.findings
      .map((finding) => inOrder(finding, keysOf(entries.findings.item.entries)))
      .sort((left, right) => compareText(left.id, right.id)),
    ...(report.stale && { stale: report.stale.toSorted(compareText) }),
  };
  return inOrder(sorted, keysOf(entries));
}

/** Equal reports give equal bytes. */
export function renderJson(report: Report): string {
  return `${jsonText(canonical(report), 2)}\n`;
}
