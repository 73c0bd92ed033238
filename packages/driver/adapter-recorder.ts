import type { Clock } from '#clock';
import {
  ClientExitError,
  UNKNOWN_OUTCOME,
  UsageError,
  messageOf,
  type AnswerEvent,
  type AskEvent,
} from '#model';
import { readEntries } from './adapter-check.js';
import type { CaseServers } from './case-servers.js';
import { scrub } from './scrub.js';
import type { Watchdog } from './watchdog.js';

/** A client that throws after so long a silence has run into a time-out of its own. */
const LONG_SILENCE_MS = 8000;

/** Thrown through the steps when a case cannot go on. The history says why. */
export const CASE_OVER = new Error('The case is over');

export type Question = Omit<AskEvent, 'type' | 'ask'>;

/** Puts questions to the adapter, writes down the answers, and ends the case if none comes. */
export class AdapterRecorder {
  private asks = 0;
  /** Why the case is over. */
  private failure: Error | undefined;
  private reject: ((error: Error) => void) | undefined;

  constructor(
    private readonly servers: CaseServers,
    private readonly clock: Clock,
    private readonly watchdog: Watchdog,
  ) {}

  /** Asks without waiting. The promise never rejects. */
  start(question: Question, act: () => unknown): { ask: number; answered: Promise<void> } {
    const ask = this.asks++;
    this.servers.history.push({ type: 'ask', ask, ...question });
    const answer = (value: unknown): void => {
      const gives =
        (question.op === 'list' || question.op === 'peek') &&
        this.servers.judge.facts.observable.entries;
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
      else {
        const { silentMs } = this.watchdog;
        const gaveUp = silentMs >= LONG_SILENCE_MS && { silentMs };
        this.record({ type: 'answer', ask, error: scrub(messageOf(thrown)), ...gaveUp });
      }
    };
    const settle = (value: unknown): void => {
      try {
        answer(value);
      } catch (thrown) {
        refuse(thrown);
      }
    };
    try {
      const value = this.clock.run(act);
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
      this.reject = reject;
      this.watchdog.watch((ms) => {
        if (!this.servers.judge.isOver) this.servers.history.push({ type: 'hung', ask, ms });
        this.end(CASE_OVER);
      });
      void answered.then(() => {
        if (this.reject === reject) this.watchdog.watch(undefined);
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
      this.servers.history.push({ type: 'crashed', cause, error: scrub(messageOf(error)) });
    this.end(CASE_OVER);
  }

  stop(): void {
    this.watchdog.stop();
    this.failure ??= CASE_OVER;
  }

  private record(answer: AnswerEvent): void {
    // What a client says after the case has ended is an answer to the teardown.
    if (!this.failure) this.servers.history.push(answer);
  }

  private end(failure: Error): void {
    this.failure ??= failure;
    this.watchdog.watch(undefined);
    this.reject?.(this.failure);
  }
}
