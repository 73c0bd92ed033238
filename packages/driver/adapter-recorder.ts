import type { Judge } from '#judge';
import {
  ClientExitError,
  UNKNOWN_OUTCOME,
  UsageError,
  messageOf,
  type AnswerEvent,
  type AskEvent,
  type History,
} from '#model';
import { every } from '#server';
import { readEntries } from './adapter-check.js';
import { scrub } from './scrub.js';

const TICK_MS = 10;
/** How much longer a busy client is watched than an idle one. */
const BUSY_WATCH_MS = 500;

/** Thrown through the steps when a case cannot go on. The history says why. */
export const CASE_OVER = new Error('The case is over');

export type Question = Omit<AskEvent, 'type' | 'ask'>;

export interface WatchLimits {
  /** How long the client may be silent while the server owes it nothing. */
  timeoutMs: number;
  /** How long it is watched while the server leaves a request unanswered. */
  watchMs: number;
  /** Further time until its first message. */
  startMs: number;
  /** Moves a test's fake clock, which a waiting client may depend on. */
  advance: ((ms: number) => unknown) | undefined;
}

/** Puts questions to the adapter, writes down the answers, and ends the case if none comes. */
export class AdapterRecorder {
  private asks = 0;
  /** Why the case is over. */
  private failure: Error | undefined;
  private waiter: { ask: number; reject: (error: Error) => void } | undefined;
  private idleMs = 0;
  private owedMs = 0;
  private seenEvents = 0;
  private readonly stopWatching: () => void;

  constructor(
    private readonly history: History,
    private readonly judge: Judge,
    private readonly limits: WatchLimits,
  ) {
    this.stopWatching = every(TICK_MS, () => this.tick());
  }

  /** Asks without waiting. The promise never rejects. */
  start(question: Question, act: () => unknown): { ask: number; answered: Promise<void> } {
    const ask = this.asks++;
    this.history.push({ type: 'ask', ask, ...question });
    const answer = (value: unknown): void => {
      const gives =
        (question.op === 'list' || question.op === 'peek') && this.judge.facts.observable.entries;
      const unknown = value === UNKNOWN_OUTCOME && ({ unknown: true } as const);
      this.record({
        type: 'answer',
        ask,
        ...(gives ? readEntries(value, question.list) : unknown),
      });
    };
    const refuse = (thrown: unknown): void => {
      // By name: an adapter may have loaded another copy of the package than the driver.
      const name = (thrown as Error | undefined)?.name;
      if (name === UsageError.name) this.end(new UsageError(messageOf(thrown)));
      else if (name === ClientExitError.name) this.crash('exit', thrown);
      else this.record({ type: 'answer', ask, error: scrub(messageOf(thrown)) });
    };
    const settle = (value: unknown): void => {
      try {
        answer(value);
      } catch (thrown) {
        refuse(thrown);
      }
    };
    try {
      const value = act();
      // A synchronous answer is read at once: the client may change it a moment later.
      if (!Array.isArray(value))
        return { ask, answered: Promise.resolve(value).then(settle, refuse) };
      settle(value);
    } catch (thrown) {
      refuse(thrown);
    }
    return { ask, answered: Promise.resolve() };
  }

  /** Waits under the watchdog. Throws once the case is over. */
  await({ ask, answered }: { ask: number; answered: Promise<unknown> }): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const waiter = (this.waiter = { ask, reject });
      this.idleMs = this.owedMs = 0;
      void answered.then(() => {
        if (this.waiter === waiter) this.waiter = undefined;
        resolve();
      });
    });
  }

  ask(question: Question, act: () => unknown): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    return this.await(this.start(question, act));
  }

  /** Throws if the case is over. */
  check(): void {
    if (this.failure) throw this.failure;
  }

  crash(cause: 'exit' | 'uncaught-error', error: unknown): void {
    if (!this.failure)
      this.history.push({ type: 'crashed', cause, error: scrub(messageOf(error)) });
    this.end(CASE_OVER);
  }

  stop(): void {
    this.stopWatching();
    this.failure ??= CASE_OVER;
  }

  private record(answer: AnswerEvent): void {
    // What a client says after the case has ended is an answer to the teardown.
    if (!this.failure) this.history.push(answer);
  }

  private end(failure: Error): void {
    this.failure ??= failure;
    this.waiter?.reject(this.failure);
  }

  /** Counts ticks, not time, so that a busy machine makes the watchdog slower, never stricter. */
  private tick(): void {
    const { waiter, history, limits, judge } = this;
    if (!waiter || this.failure) return;
    if (judge.isOver) return this.end(CASE_OVER);
    const { owesAnswer, handshake } = judge.facts;
    const timeoutMs = limits.timeoutMs + (handshake ? 0 : limits.startMs);
    const isIdle = history.length === this.seenEvents;
    this.seenEvents = history.length;
    this.idleMs = isIdle ? this.idleMs + TICK_MS : 0;
    if (owesAnswer) this.owedMs += TICK_MS;
    if (isIdle) void limits.advance?.(TICK_MS);
    // A client that reloads its other lists on a timer is never idle, and would run into the budget.
    const isWatchOver =
      this.idleMs >= limits.watchMs || this.owedMs >= limits.watchMs + BUSY_WATCH_MS;
    if (owesAnswer ? !isWatchOver : this.idleMs < timeoutMs) return;
    history.push({ type: 'hung', ask: waiter.ask });
    this.end(CASE_OVER);
  }
}
