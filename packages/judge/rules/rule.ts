import type { RuleId } from '#model';
import type { Answer } from '../facts/answer.js';
import type { ProbeOutcome } from '../facts/calls.js';
import type { Facts, Incident } from '../facts/facts.js';
import type { Overdue } from '../facts/obligations.js';
import type { About, Outcome } from '../outcome.js';

/** What a rule can be shown. */
export interface Shown {
  /** Each answer of the adapter, but those to calls. */
  answer: Answer;
  /** Each change that a list still lacks when the settle time is over. */
  overdue: Overdue;
  /** The probes of one tool that followed one list. */
  calls: ProbeOutcome[];
  incident: Incident;
  /** The end of the case. */
  end: About;
}

/** A pure function for each kind of fact that it judges. `facts` is the case up to that moment. */
export type Rule<Id extends RuleId> = {
  [Kind in keyof Shown]?: (shown: Shown[Kind], facts: Facts) => Iterable<Outcome<Id>>;
};
