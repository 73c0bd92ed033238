import type { Observable } from './observable.js';
import type { Revision } from './protocol.js';

export type Severity = 'warn' | 'fail';
export type RuleSetting = Severity | 'off';

/** `must` and `should` are the specification's words; `policy` is this kit's own policy. */
export interface Basis {
  level: 'must' | 'should' | 'policy';
  /** The revision and the page of the specification: `2025-11-25 server/tools`. */
  source?: string;
}

/** A requirement of the specification, and the revisions that have it. */
export interface Requirement {
  level: 'must' | 'should';
  page: string;
  since?: Revision;
  until?: Revision;
}

export interface Rule {
  severity: Severity;
  meaning: string;
  /** What a run must have to put it to the test, in words. */
  needs: string;
  /** What it must be able to observe of a client. Without that it is left out. */
  observes: (keyof Observable)[];
}

const rule =
  (severity: Severity) =>
  (meaning: string, needs: string, ...observes: Rule['observes']): Rule => ({
    severity,
    meaning,
    needs,
    observes,
  });
const fails = rule('fail');
const warns = rule('warn');

const CALLS = '`call` in the adapter';
const RESULTS = `${CALLS}, and a tool with an \`outputSchema\``;

export const RULES = {
  'catalog-incomplete': fails(
    '`list` resolves and lacks an item of the version that it walked.',
    'a list that the client gives',
  ),
  'catalog-refused': fails(
    'The client refuses a legal catalog.',
    'a legal catalog, and `list` in the adapter',
    'refusals',
  ),
  'catalog-duplicated': fails(
    'One item is listed twice.',
    'a list that the client gives',
    'entries',
  ),
  'catalog-phantom': fails(
    'An entry is listed that no server of this case served.',
    'a list that the client gives',
    'entries',
  ),
  'catalog-mixed': fails(
    'The list is no single version, and the client was told in time. This asks more than 2026-07-28, which allows gaps and repeats between pages.',
    'a catalog that changes, and a client that can be told',
    'entries',
  ),
  'catalog-stale': fails(
    'After the settle time, `list` is older than a change that the client was told of, than an explicit refresh, or than the end of a positive `ttlMs`. For notifications this asks more than the specification, which sets no deadline.',
    'a change that the client hears of, a `refresh` or an expired `ttlMs`',
    'entries',
  ),
  'cursor-altered': fails(
    'The client sends a cursor that this server never issued.',
    'a client that sends a cursor',
  ),
  'walk-unbounded': fails(
    'A walk goes on past 20,000 pages, 200,000 items and ten minutes.',
    'a cycle, an endless list or a page that always fails',
  ),
  'partial-exposed': fails(
    '`peek` shows something that is no finished walk, or loses the last one. This asks more than 2026-07-28, which tells a client to discard cached pages, so an emptied list only warns there.',
    '`peek` in the adapter',
    'entries',
  ),
  'definition-altered': fails(
    'A schema on an entry differs from the one that was served.',
    'entries that carry `inputSchema` or `outputSchema`',
    'entries',
  ),
  'invalid-output-accepted': fails(
    'A result that breaks the listed `outputSchema` is accepted.',
    RESULTS,
    'entries',
    'results',
  ),
  'valid-output-rejected': fails(
    'A result that fits the listed `outputSchema` is rejected.',
    RESULTS,
    'entries',
    'results',
  ),
  'tool-uncallable': fails('A call to a listed tool never reaches the server.', CALLS, 'entries'),
  'call-misrouted': fails(
    "A call reaches another tool or server than the entry's.",
    CALLS,
    'entries',
  ),
  'tool-metadata-lost': fails(
    'A task-only tool is called plainly, or a call lacks its `Mcp-Param-*` header.',
    `${CALLS}, and a task-only tool (2025-11-25) or a header argument (2026-07-28, HTTP)`,
    'entries',
  ),
  'invalid-input-sent': warns(
    'Arguments that break `inputSchema` reach the server.',
    `${CALLS}, and a probe with invalid arguments`,
    'entries',
  ),
  'unlisted-tool-callable': warns(
    "A tool outside the client's registry is called and its result accepted.",
    `${CALLS}, and a probe with an unlisted name`,
    'entries',
    'results',
  ),
  'relist-storm': warns(
    'A burst of notifications causes a walk for each.',
    'a burst of notifications that reaches the client',
    'steps',
  ),
  'client-hung': fails(
    'The client gives no answer although the server owes none.',
    'a client that the driver runs',
    'refusals',
  ),
  'client-crashed': fails(
    'The client throws an uncaught error or exits.',
    'a client that the driver runs',
    'refusals',
  ),
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;
export const RULE_IDS = Object.keys(RULES) as RuleId[];

/** Whether a rule can be judged of a client of which these things cannot be observed. */
export function applies(id: RuleId, unobserved: (keyof Observable)[] = []): boolean {
  return !RULES[id].observes.some((what) => unobserved.includes(what));
}

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(RULES, id);
}
