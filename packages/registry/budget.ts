import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { WalkFailure } from './errors.js';
import type { Limits } from './limits.js';

/** A longer timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The time and the requests that all walks of one discovery share. */
export class Budget {
  readonly #deadline: number;
  #requests = 0;

  constructor(
    readonly limits: Limits,
    readonly signal: AbortSignal,
  ) {
    this.#deadline = performance.now() + limits.timeoutMs;
  }

  /** The milliseconds left, rounded up so that a timer set to them never fires too early. */
  get timerMs(): number {
    const left = Math.max(this.#deadline - performance.now(), 0);
    return Math.min(Math.ceil(left) + 2, LONGEST_TIMER_MS);
  }

  /** The same, but it throws if there are none, or if the discovery was cancelled. */
  timeLeft(): number {
    this.throwIfCancelled();
    if (this.isSpent) throw this.#timedOut();
    return this.timerMs;
  }

  get isSpent(): boolean {
    return this.signal.aborted || performance.now() >= this.#deadline;
  }

  throwIfCancelled(): void {
    if (this.signal.aborted) throw cancelled(this.signal);
  }

  spendRequest(): void {
    const { maxPages } = this.limits;
    if (++this.#requests <= maxPages) return;
    throw new WalkFailure('too-many-pages', `no end after ${maxPages} requests (maxPages)`);
  }

  /** Waits before a repeat, given how many came before it. */
  async backOff(earlier: number): Promise<void> {
    if (earlier === 0) return;
    const ms = Math.min(this.limits.backoffMs * 2 ** (earlier - 1), this.timeLeft());
    await sleep(ms, undefined, { signal: this.signal }).catch(() => {
      throw cancelled(this.signal);
    });
  }

  /** Waits for work that cannot be cancelled, but no longer than the time and the signal allow. */
  async race<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const ms = this.timeLeft();
    let timer: NodeJS.Timeout | undefined;
    let abort = (): void => {};
    try {
      return await new Promise<Result>((resolve, reject) => {
        if (ms < LONGEST_TIMER_MS) timer = setTimeout(() => reject(this.#timedOut()), ms);
        abort = () => reject(cancelled(this.signal));
        this.signal.addEventListener('abort', abort);
        Promise.resolve(work()).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', abort);
    }
  }

  /** Lets the rest of the application run during long work. */
  async breathe(): Promise<void> {
    await setImmediate();
    this.timeLeft();
  }

  #timedOut(): WalkFailure {
    return new WalkFailure('timed-out', `no end after ${this.limits.timeoutMs} ms (timeoutMs)`);
  }
}

function cancelled(signal: AbortSignal): WalkFailure {
  return new WalkFailure('aborted', 'the walk was cancelled', { cause: signal.reason });
}
