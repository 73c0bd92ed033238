import type { Revision } from './protocol.js';

export type Severity = 'warn' | 'fail';
export type RuleSetting = Severity | 'off';

/** `must` and `should` are the specification's words; `registry` is this kit's own policy. */
export interface Basis {
  level: 'must' | 'should' | 'registry';
  /** The revision and the page of the specification: `2025-11-25 server/tools`. */
  source?: string;
}

/** A requirement of the specification, and the revision that brought it. */
export interface Requirement {
  level: 'must' | 'should';
  page: string;
  since?: Revision;
}

export interface Rule {
  severity: Severity;
  meaning: string;
}

const fails = (meaning: string): Rule => ({ severity: 'fail', meaning });
const warns = (meaning: string): Rule => ({ severity: 'warn', meaning });

export const RULES = {
  'catalog-incomplete': fails('`list` resolves and lacks an item of the version that it walked.'),
  'catalog-refused': fails('The client refuses a legal catalog.'),
  'catalog-duplicated': fails('One item is listed twice.'),
  'catalog-phantom': fails('An entry is listed that no server of this case served.'),
  'catalog-mixed': fails('The list is no single version, and the client was told in time.'),
  'catalog-stale': fails(
    'After the settle time, `list` is older than a change that the client was told of, than an explicit refresh, or than the end of a positive `ttlMs`.',
  ),
  'cursor-altered': fails('The client sends a cursor that this server never issued.'),
  'walk-unbounded': fails('Requests of one kind pass the budget within one step.'),
  'partial-exposed': fails(
    '`peek` shows something that is no finished walk, or loses the last one.',
  ),
  'definition-altered': fails('A schema on an entry differs from the one that was served.'),
  'invalid-output-accepted': fails('A result that breaks the listed `outputSchema` is accepted.'),
  'valid-output-rejected': fails('A result that fits the listed `outputSchema` is rejected.'),
  'tool-uncallable': fails('A call to a listed tool never reaches the server.'),
  'call-misrouted': fails("A call reaches another tool or server than the entry's."),
  'tool-metadata-lost': fails(
    'A task-only tool is called plainly, or a call lacks its `Mcp-Param-*` header.',
  ),
  'invalid-input-sent': warns('Arguments that break `inputSchema` reach the server.'),
  'unlisted-tool-callable': warns(
    "A tool outside the client's registry is called and its result accepted.",
  ),
  'relist-storm': warns('A burst of notifications causes a walk for each.'),
  'client-hung': fails('The client gives no answer although the server owes none.'),
  'client-crashed': fails('The client throws an uncaught error or exits.'),
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;
export const RULE_IDS = Object.keys(RULES) as RuleId[];

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(RULES, id);
}
