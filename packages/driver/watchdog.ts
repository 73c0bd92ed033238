import { every, type Clock } from '#clock';
import type { CaseServers } from './case-servers.js';
import type { CaseOptions } from './runner.js';

const TICK_MS = 10;
/** How much longer a busy client is watched than an idle one. */
const BUSY_WATCH_MS = 500;
/** On a virtual clock a request that gets no answer is watched this long, unless the client is this busy. */
const VIRTUAL_WATCH = { ms: 601_000, events: 1000, timers: 20_000 };

export interface WatchLimits {
  /** On real time: how long the client is watched while the server leaves a request unanswered. */
  watchMs: number;
  /** Further time until its first message. */
  startMs: number;
  /** Moves a test's fake clock, which a waiting client may depend on. */
  advance: ((ms: number) => unknown) | undefined;
}

/** Tells when to stop waiting for an answer: the client hangs, or may rightly wait for ever. */
export class Watchdog {
  readonly stop = every(TICK_MS, () => this.tick());
  /** Set while an answer is awaited. It gets the time for which the client was silent. */
  private onGiveUp: ((ms: number) => void) | undefined;
  /** Counted in ticks, not time, so that a busy machine makes the watchdog slower, never stricter. */
  private real = { idleMs: 0, owedMs: 0, events: 0, fired: 0 };
  private lastEvent = { at: 0, events: 0 };
  private owedSince: { at: number; events: number; fired: number } | undefined;

  constructor(
    private readonly servers: CaseServers,
    private readonly clock: Clock,
    private readonly options: CaseOptions,
    private readonly limits: WatchLimits,
  ) {
    clock.mayJump = (to) => this.mayJump(to);
  }

  /** The virtual time since anything happened. */
  get silentMs(): number {
    const { length } = this.servers.history;
    if (length !== this.lastEvent.events) this.lastEvent = { at: this.clock.now, events: length };
    return this.clock.now - this.lastEvent.at;
  }

  watch(onGiveUp: Watchdog['onGiveUp']): void {
    this.onGiveUp = onGiveUp;
    this.real.idleMs = this.real.owedMs = 0;
    this.owedSince = undefined;
  }

  private mayJump(to: number): boolean {
    const { servers, clock, onGiveUp } = this;
    const silentUntilThen = this.silentMs + to - clock.now;
    if (onGiveUp && servers.judge.isOver) {
      onGiveUp(0);
      return false;
    }
    if (onGiveUp && !servers.judge.facts.owesAnswer) {
      this.owedSince = undefined;
      const { virtual, unseenMs } = this.options;
      if (silentUntilThen <= virtual.timeoutMs) return true;
      // The clock stands, and `tick` ends the case once real time has had its turn.
      if (unseenMs === 0) onGiveUp(virtual.timeoutMs);
      return false;
    }
    // What a client asks of its own accord, as time passes, is no loop.
    servers.renewBudget();
    if (!onGiveUp) return true;
    const events = servers.history.length;
    const since = (this.owedSince ??= { at: clock.now, events, fired: clock.fired });
    const isOver =
      to - since.at > VIRTUAL_WATCH.ms ||
      events - since.events > VIRTUAL_WATCH.events ||
      clock.fired - since.fired > VIRTUAL_WATCH.timers;
    if (isOver) onGiveUp(0);
    return !isOver;
  }

  private tick(): void {
    const { onGiveUp, servers, clock, real, limits, options } = this;
    if (!onGiveUp) return;
    if (servers.judge.isOver) return onGiveUp(0);
    const { owesAnswer, handshake } = servers.judge.facts;
    const isIdle =
      servers.history.length === real.events && clock.fired === real.fired && !clock.isBusy;
    Object.assign(real, {
      idleMs: isIdle ? real.idleMs + TICK_MS : 0,
      events: servers.history.length,
      fired: clock.fired,
    });
    const startMs = handshake ? 0 : limits.startMs;
    if (clock.isVirtual) {
      if (!owesAnswer && isIdle && real.idleMs >= options.unseenMs + startMs)
        onGiveUp(options.virtual.timeoutMs);
      return;
    }
    if (owesAnswer) real.owedMs += TICK_MS;
    if (isIdle) void limits.advance?.(TICK_MS);
    // A client that reloads its other lists on a timer is never idle, and would run into the budget.
    const isWatchOver =
      real.idleMs >= limits.watchMs || real.owedMs >= limits.watchMs + BUSY_WATCH_MS;
    if (owesAnswer ? isWatchOver : real.idleMs >= options.real.timeoutMs + startMs)
      onGiveUp(options.longest.timeoutMs);
  }
}
