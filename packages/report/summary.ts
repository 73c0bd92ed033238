import {
  RULE_IDS,
  failed,
  FEATURES,
  type Finding,
  type Report,
  type RuleId,
  type RuleStatus,
} from '#model';
import { counted, safeText } from './text.js';

// The sentences about a whole run that every format shares. All are safe text.

export function runText({ client, seed, shard }: Report): string {
  const part = shard ? `, shard ${shard.index}/${shard.count}` : '';
  return `${safeText(client.name)} (${[client.revision, client.alsoSpeaks].filter(Boolean).join(' and ')}, ${client.wire}), seed ${seed}${part}`;
}

export function casesText({ cases }: Report): string {
  const { total, pass, warn, fail, skipped } = cases;
  return `${counted(total, 'case')}: ${pass} pass, ${warn} warn, ${fail} fail, ${skipped} skipped`;
}

export function basisText({ basis, revision }: Finding): string {
  return `${basis.level}; ${safeText(basis.source ?? revision)}`;
}

/** The difference between a finding's scenario and its twin. */
export function proofText({ experiment }: Finding): string | undefined {
  return experiment && `It passes ${FEATURES[experiment.feature].twin}.`;
}

export function seenText({ count, firstCase }: Finding): string {
  return `${counted(count, 'case')} (${count === 1 ? '' : 'first: '}${safeText(firstCase.name)})`;
}

export type FindingStatus = 'fail' | 'warn' | 'known';

export function statusOf(finding: Finding): FindingStatus {
  return finding.known ? 'known' : finding.severity;
}

export function findingsThat(report: Report, status: FindingStatus): Finding[] {
  return report.findings.filter((finding) => statusOf(finding) === status);
}

export function rulesThat(report: Report, status: RuleStatus): RuleId[] {
  return RULE_IDS.filter((rule) => report.rules[rule] === status);
}

/** What the run could not see of its client, which is why some rules were left out. */
export function limitsOf({ client: { unobserved } }: Report): string[] {
  if (!unobserved) return [];
  if (!unobserved.includes('entries'))
    return [`The adapter does not show: ${unobserved.join(', ')}.`];
  return [
    'Judged on the wire alone: pages never fetched, altered cursors and loops.',
    'The wire does not show what a client keeps, displays or validates.',
  ];
}

export const STALE_ADVICE =
  'Its scenario no longer shows this finding. Update the baseline to drop the entry.';

/** A run that was cut short, or that judged nothing, did not pass. */
export function outcomeOf(report: Report): 'failed' | 'interrupted' | 'nothing judged' | 'passed' {
  const { noVerdict, ...judged } = report;
  if (failed(judged)) return 'failed';
  if (noVerdict) return 'nothing judged';
  if (report.interrupted) return 'interrupted';
  return report.cases.total === report.cases.skipped ? 'nothing judged' : 'passed';
}

export function tallyText(report: Report): string {
  const tallies: [number, string, string?][] = [
    [findingsThat(report, 'fail').length, 'failing finding'],
    [findingsThat(report, 'warn').length, 'warning'],
    [findingsThat(report, 'known').length, 'known finding'],
    [report.stale?.length ?? 0, 'stale baseline entry', 'stale baseline entries'],
  ];
  if (report.noVerdict && report.findings.length === 0) return safeText(report.noVerdict);
  const parts = tallies.filter(([count]) => count > 0).map((tally) => counted(...tally));
  return `${parts.join(', ') || 'no findings'}${report.interrupted ? ' before the run was stopped' : ''}`;
}
