import {
  RULE_IDS,
  applies,
  unobservedOf,
  type History,
  type HistoryEvent,
  type ListKind,
  type Revision,
  type RuleId,
  type Wire,
} from '#model';
import { ambiguityOf } from './facts/ambiguity.js';
import { answerOf, isListed, type Answer } from './facts/answer.js';
import { Calls } from './facts/calls.js';
import { Facts, isIncident } from './facts/facts.js';
import { lagsOf, overdueIn } from './facts/obligations.js';
import { untested, type About, type Outcome } from './outcome.js';
import { reasonsFor } from './reasons.js';
import { ALL_RULES } from './rules/index.js';
import type { Rule, Shown } from './rules/rule.js';

/** One fault that a history shows. */
export interface Violation extends About {
  rule: RuleId;
  /**
   * The causes that the history leaves open, the most general first. A client that stops at "" on
   * page one may stop at any cursor; only another case can tell.
   */
  causes: string[];
  message: string;
}

export interface Verdict {
  violations: Violation[];
  /** The rules that were passed or violated. */
  exercised: RuleId[];
  /** Why something could not be put to the test. */
  notExercised: string[];
  /** Why the history, from some point on, allows no verdict. */
  skipped?: string;
  revision?: Revision;
  wire?: Wire;
  /** The client sent no `initialize`, and was served in an older revision all the same. */
  impliedRevision?: true;
  /** Whether the client gave a list with an entry that was served. */
  listed: boolean;
  /** A line for each answer of the client, with why it passed or did not. */
  reasons?: string[];
}

/**
 * Reads a history once, and shows each fact to the rules as it arises. The driver reads along while
 * the history grows, to learn what to probe and whether to wait; the verdict is the same either way.
 */
export class Judge {
  readonly #facts = new Facts();
  readonly #calls = new Calls(this.#facts);
  readonly #violations = new Map<string, Violation>();
  readonly #exercised = new Set<RuleId>();
  readonly #notExercised = new Set<string>();
  /** Kept only if the verdict is to give reasons. */
  readonly #outcomes: Outcome[] | undefined;
  #rules: RuleId[] | undefined;
  #position = 0;
  #skipped: string | undefined;
  #overBudget = false;
  #hasJudged = false;
  /** From here on only a crash counts: the client has closed, or holds entries from elsewhere. */
  #isSpoiled = false;
  hasEnded = false;

  constructor(
    private readonly history: History,
    private readonly options: {
      reasons?: boolean | undefined;
      ignoresPhantoms?: boolean | undefined;
    } = {},
  ) {
    if (options.reasons) this.#outcomes = [];
  }

  get facts(): Facts {
    this.#catchUp();
    return this.#facts;
  }

  /** Whether nothing that happens from here on can be judged. */
  get isOver(): boolean {
    this.#catchUp();
    return this.#skipped !== undefined || this.#overBudget || this.#isSpoiled;
  }

  /** Whether the latest answer to `list` has yet to show a change. */
  isBehind(list: ListKind): boolean {
    const answer = this.facts.lastListed(list);
    return !!answer && !this.isOver && lagsOf(this.facts, answer).some((lag) => !lag.allowance);
  }

  /** The verdict on what has happened so far. Whatever the history gains afterwards stays unread. */
  end(): Verdict {
    const { facts } = this;
    this.hasEnded = true;
    for (const group of this.#calls.groups) this.#show('calls', group);
    this.#show('end', { at: this.#position, subject: { list: 'tools' } });
    if (!facts.observable.entries && facts.logs.every((log) => log.requests.length === 0)) {
      this.#skipped = 'the client asked for no list';
    }
    if (!this.#hasJudged)
      this.#skipped ??= [...this.#notExercised][0] ?? 'the case put nothing to the test';
    if (this.#skipped !== undefined) this.#notExercised.delete(this.#skipped);
    return {
      violations: [...this.#violations.values()].sort((a, b) => a.at - b.at),
      exercised: [...this.#exercised],
      notExercised: [...this.#notExercised],
      ...(this.#skipped !== undefined && { skipped: this.#skipped }),
      ...(facts.handshake && { revision: facts.handshake.revision, wire: facts.handshake.wire }),
      ...(facts.handshake?.implied && { impliedRevision: true }),
      listed: facts.answers.some(
        ({ refused, perServer }) => !refused && perServer[0]?.matches.length,
      ),
      ...(this.#outcomes && {
        reasons: reasonsFor(this.history.slice(0, this.#position), this.#outcomes),
      }),
    };
  }

  #catchUp(): void {
    // Past the budget the server no longer plays its script, so the client owes nothing more.
    while (!this.hasEnded && !this.#overBudget && this.#position < this.history.length) {
      this.#read(this.history[this.#position] as HistoryEvent, this.#position++);
    }
  }

  #read(event: HistoryEvent, at: number): void {
    const facts = this.#facts;
    if (this.#isSpoiled && event.type !== 'crashed') return;
    const ask = event.type === 'answer' ? facts.openAsks.get(event.ask) : undefined;
    facts.add(event, at);
    if (isIncident(event)) this.#show('incident', { ...event, at });
    if (event.type === 'over-budget') this.#overBudget = true;
    if (this.#skipped !== undefined) return;
    if (event.type === 'settled') {
      for (const overdue of overdueIn(facts, event.list, event.ms)) this.#show('overdue', overdue);
    } else if (event.type === 'answer' && ask?.probe) {
      const voidBecause = this.#calls.add(ask.probe, ask.at, event, at);
      if (voidBecause) this.#note(untested({ at, subject: { list: 'tools' } }, voidBecause));
    } else if (event.type === 'answer' && ask) {
      this.#readAnswer(answerOf(facts, ask, event, at));
    }
  }

  #readAnswer(answer: Answer): void {
    if (answer.op !== 'close') this.#skipped = ambiguityOf(this.#facts, answer);
    if (this.#skipped !== undefined)
      return void this.#outcomes?.push(untested(answer, this.#skipped));
    // Beside entries that nobody served, whatever else is wrong with a list may follow from them.
    const isPhantom =
      isListed(answer) && answer.unmatched.length > 0 && !this.options.ignoresPhantoms;
    this.#show('answer', answer, isPhantom ? ['catalog-phantom'] : undefined);
    this.#isSpoiled = isPhantom || answer.op === 'close';
    this.#facts.addAnswer(answer);
    if (answer.op === 'list' && answer.list === 'tools') this.#calls.follow(answer);
  }

  #show<Kind extends keyof Shown>(kind: Kind, shown: Shown[Kind], only?: RuleId[]): void {
    const facts = this.#facts;
    const rules = (this.#rules ??= RULE_IDS.filter((id) =>
      applies(id, unobservedOf(facts.observable)),
    ));
    for (const id of only ?? rules) {
      const outcomes = (ALL_RULES[id] as Rule<RuleId>)[kind]?.(shown, facts);
      if (outcomes) for (const outcome of outcomes) this.#count(id, outcome);
    }
  }

  #note(outcome: Outcome): void {
    this.#outcomes?.push(outcome);
    if (outcome.is === 'untested') this.#notExercised.add(outcome.why as string);
  }

  #count(rule: RuleId, outcome: Outcome): void {
    this.#note(outcome);
    // A pass without a reason says only that nothing else went wrong.
    if (outcome.is !== 'untested' && outcome.why) this.#hasJudged = true;
    if (outcome.is === 'passed' || outcome.is === 'violated') this.#exercised.add(rule);
    if (outcome.is !== 'violated') return;
    const { at, subject, restsOnWait, keywords } = outcome.about;
    const open = outcome.causes.filter((cause) => typeof cause === 'string');
    const causes = open.filter((cause, index) => open.lastIndexOf(cause) === index);
    const key = `${rule} ${causes.join()} ${subject.list} ${keywords?.join()}`;
    if (this.#violations.has(key)) return;
    const violation = {
      rule,
      causes,
      message: outcome.why,
      at,
      subject,
      ...(keywords && { keywords }),
    };
    this.#violations.set(key, restsOnWait ? { ...violation, restsOnWait } : violation);
  }
}

/** The verdict on a history. That of a fake server shows the wire alone, and is judged as such. */
export function judge(history: History): Verdict {
  return new Judge(history, { reasons: true }).end();
}
