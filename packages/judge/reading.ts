import type { AnswerEvent, History, HistoryEvent, ListKind } from '#model';
import { ambiguityOf } from './ambiguity.js';
import { CaseRecord } from './record.js';
import type { Context, Rule } from './rule.js';
import { lagsOf } from './rules/catalog-stale.js';
import { ALL_RULES } from './rules/index.js';
import { Trials, type BadResults } from './trial.js';
import { Notes, type Verdict } from './verdict.js';
import { viewOf, type View } from './view.js';

/**
 * Reads a history once, from its first event on. The driver reads along while the history grows,
 * to learn what to probe and whether to wait; the verdict is the same as from reading it whole.
 */
export class Reading {
  private readonly context: Context = { record: new CaseRecord(), notes: new Notes(), earlier: [] };
  private readonly rounds: Trials[] = [];
  private readonly badResults: BadResults = { inARow: 0, tools: [] };
  private readonly eventRules: Rule[];
  private position = 0;
  private skipped: string | undefined;
  private overBudget = false;
  private ended = false;

  constructor(
    private readonly history: History,
    private readonly rules: Rule[] = ALL_RULES,
  ) {
    this.eventRules = rules.filter((rule) => 'event' in rule);
  }

  get record(): CaseRecord {
    this.catchUp();
    return this.context.record;
  }

  /** Whether nothing that happens from here on can be judged. */
  get isOver(): boolean {
    this.catchUp();
    return this.skipped !== undefined || this.overBudget;
  }

  /** The latest answer to `list`. */
  listed(list: ListKind): View | undefined {
    this.catchUp();
    return this.latest(list);
  }

  /** Whether the latest answer to `list` has yet to show a change. */
  isBehind(list: ListKind): boolean {
    const view = this.listed(list);
    return view !== undefined && !this.isOver && lagsOf(this.record, view).length > 0;
  }

  /** Leaves whatever the history gains from here on unread. */
  end(): void {
    this.catchUp();
    this.ended = true;
  }

  get hasEnded(): boolean {
    return this.ended;
  }

  verdict(): Verdict {
    const { context, rules } = this;
    const { handshake } = this.record;
    for (const round of this.rounds) {
      for (const group of round.groups) {
        for (const rule of rules) rule.trials?.(group, context);
      }
    }
    for (const rule of rules) rule.end?.(context);
    const { sightings, exercised, notExercised } = context.notes;
    return {
      sightings: sightings.sort((a, b) => a.at - b.at),
      exercised: [...exercised],
      notExercised: [...notExercised],
      ...(this.skipped !== undefined && { skipped: this.skipped }),
      ...(handshake && { revision: handshake.revision, wire: handshake.wire }),
    };
  }

  private latest(list: ListKind): View | undefined {
    return this.context.earlier.findLast((view) => view.op === 'list' && view.list === list);
  }

  private catchUp(): void {
    for (; !this.ended && this.position < this.history.length; this.position++) {
      this.read(this.history[this.position] as HistoryEvent, this.position);
    }
  }

  private read(event: HistoryEvent, at: number): void {
    const { context } = this;
    // Past the budget the server no longer plays its script, so the client owes nothing more.
    if (this.overBudget) return;
    context.record.take(event, at);
    for (const rule of this.eventRules) rule.event?.(event, at, context);
    if (event.type === 'answer') this.readAnswer(event, at);
    else if (event.type === 'over-budget') this.overBudget = true;
    else if (event.type === 'settled' && this.skipped === undefined) {
      const view = this.latest(event.list);
      if (view) for (const rule of this.rules) rule.settled?.(view, context);
    }
  }

  private readAnswer(answer: AnswerEvent, at: number): void {
    const { context } = this;
    const { record } = context;
    const asked = record.open.get(answer.ask);
    record.open.delete(answer.ask);
    if (!asked || this.skipped !== undefined) return;
    const { op, list, probe } = asked.event;
    if (probe) return this.rounds.at(-1)?.add(probe, asked.at, answer, at);

    const view = viewOf(record, asked, answer, at);
    if (op !== 'close') this.skipped = ambiguityOf(record, view);
    if (this.skipped !== undefined) return;
    if (op === 'refresh' && !view.refused) {
      for (const log of record.logsOf(list)) {
        const version = log.versions.findLast(
          ({ at: since, isView }) => since < asked.at && !isView,
        );
        log.refreshes.push({ at: asked.at, version: version?.number ?? 0 });
      }
    }
    for (const rule of this.rules) rule.answer?.(view, context);
    context.earlier.push(view);
    if (op === 'list' && list === 'tools')
      this.rounds.push(new Trials(record, view, this.badResults));
  }
}

/** The faults that a history shows. */
export function judge(history: History): Verdict {
  return new Reading(history).verdict();
}
