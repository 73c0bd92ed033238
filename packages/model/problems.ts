import { explain, explainRule } from './explain.js';
import { FEATURES, type Feature } from './features.js';
import type { Finding } from './report.js';
import { RULE_IDS } from './rules.js';

/** Findings that one change cures. */
export interface Problem {
  /** The one that names the cause best. */
  finding: Finding;
  symptoms: Finding[];
}

function familyOf(feature: Feature, { rule }: Finding): string {
  // Plainer probes cure any finding about a probe, whatever is behind it.
  if (feature === 'probes') return `${rule} probes`;
  const traits = FEATURES[feature];
  return 'family' in traits ? traits.family : feature;
}

/** The families of the features that a finding needs, the most specific first. */
function familiesOf(finding: Finding): string[] {
  const { id, experiment, known } = finding;
  // A known finding is not run again, so it goes by its cause.
  const feature = experiment?.feature ?? (known && explain(id)?.feature);
  return feature
    ? [feature, ...(experiment?.alsoNeeds ?? [])].map((one) => familyOf(one, finding))
    : [];
}

function follows(symptom: Finding, { id, rule }: Finding): boolean {
  const { follows: roots = [] } = explain(symptom.id) ?? {};
  return (
    roots.includes(id) ||
    roots.includes(rule) ||
    (symptom.id === `${rule}/other` && id !== symptom.id)
  );
}

function sharesFeature(symptom: Finding, finding: Finding): boolean {
  const [family] = familiesOf(finding);
  return family !== undefined && familiesOf(symptom).includes(family);
}

/** The problems behind a run's findings, in the order of their ids. */
export function problemsOf(findings: Finding[]): Problem[] {
  const depthOf = (finding: Finding): number =>
    1 + Math.max(0, ...findings.filter((other) => follows(finding, other)).map(depthOf));
  const rankOf = (finding: Finding): number[] => [
    Number(finding.known === true),
    Number(finding.severity === 'warn'),
    Number(explain(finding.id)?.isEffect ?? false),
    depthOf(finding),
    RULE_IDS.indexOf(finding.rule),
    explainRule(finding.rule).findIndex(({ id }) => id === finding.id),
  ];
  const ranked = findings
    .map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort((a, b) => a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0);
  const problems: Problem[] = [];
  for (const { finding } of ranked) {
    const problem =
      problems.find((one) =>
        [one.finding, ...one.symptoms].some((other) => follows(finding, other)),
      ) ?? problems.find((one) => sharesFeature(finding, one.finding));
    if (problem) problem.symptoms.push(finding);
    else problems.push({ finding, symptoms: [] });
  }
  return problems.sort((a, b) => (a.finding.id < b.finding.id ? -1 : 1));
}
