import type { Cause } from './cause.js';
import { CAUSES } from './causes.js';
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
    severity: cause.mild === true ? 'warn' : RULES[rule].severity,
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

/** The default severity of a finding in one revision. */
export function severityOf(id: string, revision: Revision): Severity {
  const { mild, severity } = explain(id) as Explanation;
  return typeof mild === 'string' && revision >= mild ? 'warn' : severity;
}

export function basisOf(id: string, revision: Revision, twinPasses = true): Basis {
  const { requirements = [], bindsIfTwinPasses } = explain(id) ?? {};
  const holding = requirements.find(
    ({ since = revision, until = revision }) => since <= revision && revision <= until,
  );
  if (!holding || (bindsIfTwinPasses && !twinPasses)) return { level: 'policy' };
  return { level: holding.level, source: `${revision} ${holding.page}` };
}

/** The basis that holds whichever of these causes is the true one. */
export function weakestBasis(ids: string[], revision: Revision): Basis {
  const bases = ids.map((id) => basisOf(id, revision));
  const withLevel = (level: Basis['level']): Basis | undefined =>
    bases.find((basis) => basis.level === level);
  return withLevel('policy') ?? withLevel('should') ?? withLevel('must') ?? { level: 'policy' };
}
