import { setImmediate, setTimeout } from 'node:timers/promises';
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

  /** The milliseconds left. Throws if there are none, or if the discovery was cancelled. */
  timeLeft(): number {
    if (this.signal.aborted) throw cancelled(this.signal);
    const left = this.#deadline - performance.now();
    if (left <= 0) {
      throw new WalkFailure('timed-out', `no end after ${this.limits.timeoutMs} ms (timeoutMs)`);
    }
    // Rounded up with room to spare, so that a timer set to it never fires before the deadline.
    return Math.min(Math.ceil(left) + 2, LONGEST_TIMER_MS);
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
    await setTimeout(ms, undefined, { signal: this.signal }).catch(() => {
      throw cancelled(this.signal);
    });
  }

  /** Lets the rest of the application run during long work. */
  async breathe(): Promise<void> {
    await setImmediate();
    this.timeLeft();
  }
}

export function cancelled(signal: AbortSignal): WalkFailure {
  return new WalkFailure('aborted', 'the walk was cancelled', { cause: signal.reason });
}
