import {
  RULES,
  RULE_IDS,
  UsageError,
  explain,
  explainRule,
  isRuleId,
  type Explanation,
  type RuleId,
} from '#model';
import { jsonText } from './text.js';

const LEVELS = {
  must: 'The specification requires it (MUST or MUST NOT).',
  should: 'The specification recommends it (SHOULD or SHOULD NOT).',
  policy:
    "The specification does not ask for it. It is pagewalk's own policy that discovery is a " +
    'transaction: a client uses one whole, current, validated version of a catalog, or says that it has none.',
};

/** Each basis that a finding can have, strongest first. */
function basesOf({
  requirements,
  bindsIfTwinPasses,
}: Explanation): { level: keyof typeof LEVELS; text: string }[] {
  const stated = requirements.map(({ level, page, since, until }) => ({
    level,
    text: `${level} (${page}${since ? `, from ${since}` : ''}${until ? `, up to ${until}` : ''}${bindsIfTwinPasses ? ', if the client does it right on one page' : ''})`,
  }));
  if (!bindsIfTwinPasses && requirements.some(({ since, until }) => !since && !until))
    return stated;
  return [...stated, { level: 'policy', text: 'policy' }];
}

const basisText = (explanation: Explanation): string =>
  basesOf(explanation)
    .map(({ text }) => text)
    .join(', else ');

function findingText(explanation: Explanation): string[] {
  return [
    `${explanation.id} (${explanation.severity})`,
    `  Cause: ${explanation.diagnosis}`,
    `  Fix:   ${explanation.fix}`,
    `  Basis: ${basisText(explanation)}`,
  ];
}

function legend(explanations: Explanation[]): string[] {
  const levels = new Set(explanations.flatMap(basesOf).map(({ level }) => level));
  return [...levels].map((level) => `${level}: ${LEVELS[level]}`);
}

function unknownId(id: string): UsageError {
  const [rule = ''] = id.split('/');
  const known = isRuleId(rule)
    ? `The findings of ${rule} are:\n  ${explainRule(rule)
        .map((explanation) => explanation.id)
        .join('\n  ')}`
    : `The rules are:\n  ${RULE_IDS.join('\n  ')}`;
  return new UsageError(`${jsonText(id)} is no rule and no finding. ${known}`);
}

/** The meaning, basis and usual fix of a finding's id, or of every finding of a rule. */
export function renderExplanation(id: string): string {
  const one = explain(id);
  const rule = isRuleId(id) ? id : one?.rule;
  if (!rule) throw unknownId(id);
  const explanations = one ? [one] : explainRule(rule);
  const { severity, meaning, needs } = RULES[rule];
  const blocks = [
    [`${rule} (default: ${severity})`, `  ${meaning}`, `  Needs ${needs}.`],
    ...explanations.map(findingText),
    legend(explanations),
  ];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function markdownTable(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

function ruleSection(rule: RuleId): string {
  const { severity, meaning, needs } = RULES[rule];
  const rows = explainRule(rule).map((explanation) => [
    `\`${explanation.id.slice(rule.length + 1)}\`${explanation.mild ? ` (warns${explanation.mild === true ? '' : ` from ${explanation.mild}`})` : ''}`,
    explanation.diagnosis,
    explanation.fix,
    basisText(explanation),
  ]);
  return [
    `## ${rule}`,
    `${meaning} Default: ${severity}. It needs ${needs}.`,
    markdownTable(['Cause', 'Diagnosis', 'Usual fix', 'Basis'], rows),
  ].join('\n\n');
}

/** The tables of the rule reference, as Markdown. */
export function ruleReferenceTables(): { levels: string; overview: string; rules: string } {
  const overview = RULE_IDS.map((rule) => [
    `[\`${rule}\`](#${rule})`,
    RULES[rule].meaning,
    RULES[rule].severity,
  ]);
  const levels = Object.entries(LEVELS).map(([level, meaning]) => [`\`${level}\``, meaning]);
  return {
    levels: markdownTable(['Basis', 'Meaning'], levels),
    overview: markdownTable(['Rule', 'It fires when', 'Default'], overview),
    rules: RULE_IDS.map(ruleSection).join('\n\n'),
  };
}
