import { AsyncResource } from 'node:async_hooks';
import timers from 'node:timers';

const { setInterval, setTimeout, clearTimeout } = timers;
const realNow = performance.now.bind(performance);
const realDate = Date.now.bind(Date);

/** Each reading is a little later than the last, as on a real clock. A busy wait therefore ends. */
const MS_PER_READING = 0.001;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
export const TIMER_RESOURCE = 'PagewalkTimer';

/** A client may keep a time from one case to the next, so no case starts before the last reading. */
const latest = { elapsed: 0, date: 0 };

/** What `setTimeout` and `setInterval` give on a virtual clock. */
export class Timer {
  /** The timers whose number was asked for, which `clearTimeout` takes too. */
  static readonly byId = new Map<number, Timer>();
  /** With `_onTimeout`, this lets Node's own `clearTimeout` clear it. */
  readonly _destroyed = true;
  /** `undefined` while it is not armed. */
  due: number | undefined;
  readonly #scope = new AsyncResource(TIMER_RESOURCE);
  readonly #delay: number;
  #real: NodeJS.Timeout | undefined;
  #refs = true;
  #cleared = false;

  constructor(
    private readonly timeline: Timeline,
    private readonly callback: () => void,
    delay: unknown,
    private readonly repeats = false,
  ) {
    const ms = Number(delay);
    this.#delay = ms >= 1 && ms <= LONGEST_TIMER_MS ? Math.trunc(ms) : 1;
    this.refresh();
  }

  get _onTimeout(): unknown {
    return this.callback;
  }

  set _onTimeout(_none: unknown) {
    this.close();
  }

  refresh(): this {
    if (this.#cleared) return this;
    if (this.timeline.isVirtual)
      this.timeline.schedule(this, (this.due = this.timeline.now + this.#delay));
    else this.startReal();
    return this;
  }

  fire(): void {
    this.due = undefined;
    if (this.repeats) this.refresh();
    else Timer.byId.delete(this.#id);
    this.#scope.runInAsyncScope(this.callback, this);
  }

  /** Goes on as a real timer, with its whole delay. */
  startReal(): void {
    this.due = undefined;
    clearTimeout(this.#real);
    const run = (): void => this.#scope.runInAsyncScope(this.callback, this);
    this.#real = (this.repeats ? setInterval : setTimeout)(run, this.#delay);
    if (!this.#refs) this.#real.unref();
  }

  close(): this {
    this.#cleared = true;
    this.due = undefined;
    Timer.byId.delete(this.#id);
    clearTimeout(this.#real);
    return this;
  }

  ref(): this {
    this.#refs = true;
    this.#real?.ref();
    return this;
  }

  unref(): this {
    this.#refs = false;
    this.#real?.unref();
    return this;
  }

  hasRef(): boolean {
    return this.#refs;
  }

  [Symbol.toPrimitive](): number {
    Timer.byId.set(this.#id, this);
    return this.#id;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  get #id(): number {
    return this.#scope.asyncId();
  }
}

/** The time of one case, and the timers that wait for it. It moves only when it is told to. */
export class Timeline {
  /** Milliseconds since the case began. */
  now = 0;
  readonly #start = {
    elapsed: Math.ceil(Math.max(realNow(), latest.elapsed)),
    date: Math.max(realDate(), latest.date),
  };
  /** By due time. A place whose timer was cleared or refreshed stays until it is first. */
  #queue: { timer: Timer; due: number }[] = [];
  #first = 0;
  #releasedAt: number | undefined;

  get isVirtual(): boolean {
    return this.#releasedAt === undefined;
  }

  /** For `performance.now()`. */
  elapsed(): number {
    const elapsed = this.#start.elapsed + this.#read();
    latest.elapsed = Math.max(latest.elapsed, elapsed);
    return elapsed;
  }

  /** For `Date.now()`. */
  date(): number {
    const date = this.#start.date + Math.floor(this.#read());
    latest.date = Math.max(latest.date, date);
    return date;
  }

  schedule(timer: Timer, due: number): void {
    let [low, high] = [this.#first, this.#queue.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#queue[middle]?.due ?? 0) <= due) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, { timer, due });
  }

  /** The timer that is due first. */
  get next(): Timer | undefined {
    if (this.#first > 1000 && this.#first > this.#queue.length / 2) {
      this.#queue = this.#queue.slice(this.#first);
      this.#first = 0;
    }
    for (let place; (place = this.#queue[this.#first]); this.#first++) {
      if (place.timer.due === place.due) return place.timer;
    }
    return undefined;
  }

  /** From here on time passes by itself, and the timers that are left are real ones. */
  release(): void {
    this.#releasedAt ??= realNow();
    for (let timer; (timer = this.next);) timer.startReal();
    this.#queue = [];
  }

  #read(): number {
    if (this.#releasedAt !== undefined) return this.now + realNow() - this.#releasedAt;
    return (this.now += MS_PER_READING);
  }
}
