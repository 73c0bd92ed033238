import type { CauseOf, RuleId, Subject } from '#model';

/** What an outcome is about: an event of the history, by its index, and a list or a call. */
export interface About {
  at: number;
  subject: Subject;
  /** The fact would go away if the client had only been slow. */
  restsOnWait?: true;
  /** For an invalid result: the keywords that it breaks. */
  keywords?: string[];
}

/** The causes that a history leaves open, the most general first, each behind its condition. */
export type Causes<Id extends RuleId> = (CauseOf<Id> | false | undefined)[];

export type Outcome<Id extends RuleId = RuleId> =
  | { is: 'violated'; about: About; why: string; causes: Causes<Id> }
  | { is: 'passed' | 'allowed' | 'untested'; about: About; why: string | undefined };

export function violated<Id extends RuleId>(
  about: About,
  causes: Causes<Id>,
  why: string,
): Outcome<Id> {
  return { is: 'violated', about, why, causes };
}

/** The client did what the rule asks. */
export const passed = (about: About, why?: string): Outcome<never> => ({
  is: 'passed',
  about,
  why,
});

/** The client did not, and had a right not to. */
export const allowed = (about: About, why: string): Outcome<never> => ({
  is: 'allowed',
  about,
  why,
});

/** The history does not show whether it did. */
export const untested = (about: About, why: string): Outcome<never> => ({
  is: 'untested',
  about,
  why,
});
