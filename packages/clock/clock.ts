import { Activity } from './activity.js';
import { context, outside } from './context.js';
import { watchServers } from './hooks.js';
import { realNow, setImmediate, setTimeout, sleep } from './real-time.js';
import { Timeline, Timer } from './timeline.js';

/** On real time, long enough for what was written to be read. */
const REAL_STILL_MS = 4;
/** Past this many turns of the event loop in which it only waits, the clock looks once a millisecond. */
const EAGER_TURNS = 50;
/** Bytes that lie unread for this many turns wait for a reader that has paused. */
const UNREAD_TURNS = EAGER_TURNS + 100;
/** Real work that takes this many turns may never end, so the case goes on in real time. */
const STUCK_TURNS = EAGER_TURNS + 5000;
/** A client that polls with `setImmediate` is never still. After this many turns each costs a millisecond. */
const RESTLESS_TURNS = 10_000;

/**
 * The clock of one case. While it is virtual it stands still, and jumps to the next timer whenever
 * nothing else can happen. Once the client depends on something outside, it runs in real time.
 */
export class Clock {
  /** Asked before each jump, with the time of the next timer, or `Infinity` if there is none. */
  mayJump: (to: number) => boolean = () => true;
  /** How many of the client's timers a jump has fired. */
  fired = 0;
  readonly #case = { timeline: new Timeline(), activity: new Activity() };
  readonly #ownTimers = new WeakSet<Timer>();
  /** Those that wait for the next still moment, in order. */
  readonly #waiting: (() => void)[] = [];
  readonly #unwatch = watchServers(this.#case.activity);
  #seen = -1;
  #stillTurns = 0;
  #restlessTurns = 0;
  /** Timers up to this time fire whether or not the client is still. */
  #passedTo = 0;
  #pausedSince: number | undefined;
  #realMs = 0;

  /** With `applies` off, it is real from the start and leaves the client's timers and clocks alone. */
  constructor(private readonly applies = true) {
    if (applies) outside(() => setImmediate(this.#turn));
    else this.release();
  }

  /** Whether it is virtual, and has real work or a real pause before its next jump. */
  get isBusy(): boolean {
    return (
      this.isVirtual &&
      (this.#pausedSince !== undefined || this.#stillTurns < 2 || this.#case.activity.isWorking)
    );
  }

  get isVirtual(): boolean {
    return this.#case.timeline.isVirtual;
  }

  /** Virtual milliseconds since the case began. */
  get now(): number {
    return this.#case.timeline.now;
  }

  /** How long it is until the next timer. */
  get untilNextTimer(): number {
    return (this.#case.timeline.next?.due ?? Infinity) - this.now;
  }

  /** Runs code, and all that it sets off, on this clock. */
  run<Result>(work: () => Result): Result {
    return this.applies ? context.run(this.#case, work) : work();
  }

  /** Once `signal` aborts, it never resolves and holds no timer. */
  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    if (!this.isVirtual) return sleep(ms, signal);
    return new Promise((resolve) => {
      const timer = new Timer(this.#case.timeline, resolve, ms);
      this.#ownTimers.add(timer);
      signal?.addEventListener('abort', () => timer.close());
    });
  }

  /** Resolves when nothing can happen without time passing. `first` goes ahead of others that wait. */
  still(first = false): Promise<void> {
    if (!this.isVirtual) return sleep(REAL_STILL_MS);
    return new Promise((resolve) => this.#waiting[first ? 'unshift' : 'push'](resolve));
  }

  /**
   * Moves on a millisecond, since no two steps of a real test share one. The next `realMs` of
   * waiting are then done in real time too, in case the client has work that does not show.
   */
  beginStep(realMs: number): void {
    this.#realMs = realMs;
    if (this.isVirtual) this.#case.timeline.now += 1;
  }

  /** Lets time pass while the client is busy, as the latency of a reply does. */
  pass(ms: number): void {
    if (this.isVirtual) this.#passedTo = this.#case.timeline.now += ms;
  }

  /** Starts a server of the case, which gives its URL. Connections to it keep the clock virtual. */
  async serve(start: () => Promise<string>): Promise<string> {
    const { activity } = this.#case;
    activity.tasks++;
    try {
      const url = await outside(start);
      activity.ports.add(Number(new URL(url).port));
      return url;
    } finally {
      activity.tasks--;
    }
  }

  /** Goes on in real time. Every case ends with this, so that no timer of the client is lost. */
  release(): void {
    this.#case.timeline.release();
    this.#unwatch();
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  readonly #turn = (): void => {
    if (!this.isVirtual) return;
    // First, since a timer that throws ends this turn.
    if (this.#stillTurns > EAGER_TURNS) setTimeout(this.#turn, 1);
    else setImmediate(this.#turn);
    const { timeline, activity } = this.#case;
    const { moved, inFlight } = activity.traffic;
    const seen = activity.events + moved;
    const isStill = seen === this.#seen;
    const wasRestless = moved === 0 && !isStill && ++this.#restlessTurns > RESTLESS_TURNS;
    this.#seen = seen;
    if (!isStill) this.#pausedSince = undefined;
    this.#stillTurns = isStill ? this.#stillTurns + 1 : 0;
    if (wasRestless && !activity.isWorking) this.pass(1);
    if ((timeline.next?.due ?? Infinity) <= this.#passedTo) return this.#fire();
    if (!isStill) return;
    this.#restlessTurns = 0;
    if (activity.isWorking) return this.#stillTurns > STUCK_TURNS ? this.release() : undefined;
    if (activity.needsRealTime) return this.release();
    // A socket that has been written to or closed shows it only a turn later.
    if (moved > 0 && this.#stillTurns < (inFlight ? UNREAD_TURNS : 2)) return;
    this.#advance();
  };

  #advance(): void {
    const waiter = this.#waiting.shift();
    if (waiter) {
      this.#stillTurns = 0;
      return waiter();
    }
    const to = this.#case.timeline.next?.due ?? Infinity;
    if (!this.mayJump(to) || to === Infinity) return;
    if (this.#realMs > 0) {
      const paused = realNow() - (this.#pausedSince ??= realNow());
      if (paused < Math.min(to - this.now, this.#realMs)) return;
      this.#realMs -= paused;
      this.#pausedSince = undefined;
    }
    this.#fire();
  }

  #fire(): void {
    const { timeline } = this.#case;
    const timer = timeline.next as Timer;
    this.#stillTurns = 0;
    timeline.now = Math.max(timeline.now, timer.due as number);
    if (!this.#ownTimers.has(timer)) this.fired++;
    timer.fire();
  }
}
