import {
  RULE_IDS,
  failed,
  type Basis,
  type Finding,
  type Report,
  type RuleId,
  type RuleStatus,
} from '#model';
import { counted, safeText } from './text.js';

// The sentences about a whole run that every format shares. All are safe text.

export function runText({ client, seed, shard }: Report): string {
  const part = shard ? `, shard ${shard.index}/${shard.count}` : '';
  return `${safeText(client.name)} (${client.revision}, ${client.wire}), seed ${seed}${part}`;
}

export function casesText({ cases }: Report): string {
  const { total, pass, warn, fail, skipped } = cases;
  return `${counted(total, 'case')}: ${pass} pass, ${warn} warn, ${fail} fail, ${skipped} skipped`;
}

export function basisText({ level, source }: Basis): string {
  return source === undefined ? level : `${level}; ${safeText(source)}`;
}

export function seenText({ count, firstCase }: Finding): string {
  return `${counted(count, 'case')} (${count === 1 ? '' : 'first: '}${safeText(firstCase.name)})`;
}

export type Standing = 'fail' | 'warn' | 'known';

export function standingOf(finding: Finding): Standing {
  return finding.known ? 'known' : finding.severity;
}

export function findingsThat(report: Report, standing: Standing): Finding[] {
  return report.findings.filter((finding) => standingOf(finding) === standing);
}

export function rulesThat(report: Report, status: RuleStatus): RuleId[] {
  return RULE_IDS.filter((rule) => report.rules[rule] === status);
}

export const STALE_ADVICE =
  'Its scenario no longer shows this finding. Update the baseline to drop the entry.';

/** A run that was cut short, or that judged nothing, did not pass. */
export function outcomeOf(report: Report): 'failed' | 'interrupted' | 'nothing judged' | 'passed' {
  if (failed(report)) return 'failed';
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
  const parts = tallies.filter(([count]) => count > 0).map((tally) => counted(...tally));
  return `${parts.join(', ') || 'no findings'}${report.interrupted ? ' before the run was stopped' : ''}`;
}

const CALLS = '`call` in the adapter';
const RESULTS = `${CALLS}, and a tool with an \`outputSchema\``;

/** What a run must have to put a rule to the test. */
export const NEEDS: Record<RuleId, string> = {
  'catalog-incomplete': 'a list that the client gives',
  'catalog-refused': 'a legal catalog, and `list` in the adapter',
  'catalog-duplicated': 'a list that the client gives',
  'catalog-phantom': 'a list that the client gives',
  'catalog-mixed': 'a catalog that changes, and a client that can be told',
  'catalog-stale': 'a change that the client hears of, a `refresh` or an expired `ttlMs`',
  'cursor-altered': 'a client that sends a cursor',
  'walk-unbounded': 'a cycle, an endless list or a page that always fails',
  'partial-exposed': '`peek` in the adapter',
  'definition-altered': 'entries that carry `inputSchema` or `outputSchema`',
  'invalid-output-accepted': RESULTS,
  'valid-output-rejected': RESULTS,
  'tool-uncallable': CALLS,
  'call-misrouted': CALLS,
  'tool-metadata-lost': `${CALLS}, and a task-only tool (2025-11-25) or a header argument (2026-07-28, HTTP)`,
  'invalid-input-sent': `${CALLS}, and a probe with invalid arguments`,
  'unlisted-tool-callable': `${CALLS}, and a probe with an unlisted name`,
  'relist-storm': 'a burst of notifications that reaches the client',
  'client-hung': 'a client that the driver runs',
  'client-crashed': 'a client that the driver runs',
};
