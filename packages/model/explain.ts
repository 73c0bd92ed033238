import { CAUSES, type Cause } from './causes.js';
import type { Revision } from './protocol.js';
import { RULES, isRuleId, type Basis, type RuleId, type Severity } from './rules.js';

export interface Explanation extends Cause {
  id: string;
  rule: RuleId;
  /** The default. A setting of the rule overrides it. */
  severity: Severity;
}

/** Every finding that a rule can give. */
export function explainRule(rule: RuleId): Explanation[] {
  return Object.entries<Cause>(CAUSES[rule]).map(([name, cause]) => ({
    ...cause,
    id: `${rule}/${name}`,
    rule,
    severity: cause.mild ? 'warn' : RULES[rule].severity,
  }));
}

const explanations = new Map<string, Explanation>();

/** The meaning of a finding's id, or `undefined` if there is no such id. */
export function explain(id: string): Explanation | undefined {
  const [rule = ''] = id.split('/');
  if (!explanations.has(id) && isRuleId(rule)) {
    for (const explanation of explainRule(rule)) explanations.set(explanation.id, explanation);
  }
  return explanations.get(id);
}

export function basisOf(id: string, revision: Revision): Basis {
  const holding = explain(id)?.requirements.find(({ since }) => !since || since <= revision);
  if (!holding) return { level: 'registry' };
  return { level: holding.level, source: `${revision} ${holding.page}` };
}
