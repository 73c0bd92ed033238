import type { CauseOf, Json, Revision, RuleId, Subject, Wire } from '#model';

/** One fault that a history shows. */
export interface Sighting {
  rule: RuleId;
  /**
   * The causes that the history leaves open, the most general first. A client that stops at "" on
   * page one may stop at any cursor; only another case can tell.
   */
  causes: string[];
  message: string;
  /** The event in the history at which it shows. */
  at: number;
  subject: Subject;
  /** It would go away if the client had only been slow. */
  restsOnWait?: true;
}

export interface Verdict {
  sightings: Sighting[];
  exercised: RuleId[];
  /** Why something could not be put to the test. */
  notExercised: string[];
  /** Why the history, from some point on, allows no verdict. */
  skipped?: string;
  revision?: Revision;
  wire?: Wire;
}

/** Causes, each behind its condition. */
export type Causes<Rule extends RuleId> = (CauseOf<Rule> | false | undefined)[];

/** Where the rules put what they see. */
export class Notes {
  readonly exercised = new Set<RuleId>();
  readonly notExercised = new Set<string>();
  private readonly byCauses = new Map<string, Sighting>();

  get sightings(): Sighting[] {
    return [...this.byCauses.values()];
  }

  see<Rule extends RuleId>(
    rule: Rule,
    open: Causes<Rule>,
    what: Omit<Sighting, 'rule' | 'causes'>,
  ): void {
    const causes = open.filter((cause) => typeof cause === 'string');
    const key = `${rule} ${causes.join()} ${what.subject.list}`;
    this.exercised.add(rule);
    if (!this.byCauses.has(key)) this.byCauses.set(key, { rule, causes, ...what });
  }
}

export function cut(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** A value as it stands in a message. */
export const quote = (value: Json | undefined): string => cut(JSON.stringify(value) ?? 'nothing');

export function some(names: string[]): string {
  const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
  return (
    names
      .slice(0, 3)
      .map((name) => cut(name))
      .join(', ') + more
  );
}
