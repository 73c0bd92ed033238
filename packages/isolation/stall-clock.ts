export const TICK_MS = 50;

/** Slots of the memory that the main thread shares with the watchdog. */
export const BEATS = 0;
/** In milliseconds; 0 while nothing is watched. */
export const ALLOWANCE = 1;

/** A process that has used no CPU for this many ticks sleeps in a synchronous call. */
const TICKS_UNTIL_BLOCKED = 10;
/** The watchdog's own work stays below this. */
const IDLE_TICK_CPU_MS = 1;
/** It may be waiting for a compiler in another process, so its clock runs slowly. */
const BLOCKED_TICK_MS = TICK_MS / 4;

/** What the watchdog measures at each tick. Each number only grows. */
export interface Sample {
  beats: number;
  cpuMs: number;
  wallMs: number;
}

/** The CPU time of this process so far. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Measures how long the main thread has gone without a heartbeat. It counts CPU time, so a busy or
 * suspended machine slows the clock as much as it slows the client.
 */
export class StallClock {
  #last: Sample | undefined;
  #stalledMs = 0;
  #idleTicks = 0;

  tick(now: Sample): number {
    const last = this.#last;
    this.#last = now;
    if (last?.beats !== now.beats) return (this.#stalledMs = this.#idleTicks = 0);
    // The garbage collector's threads can make CPU time run faster than the wall clock.
    const worked = Math.min(now.cpuMs - last.cpuMs, now.wallMs - last.wallMs);
    this.#idleTicks = worked < IDLE_TICK_CPU_MS ? this.#idleTicks + 1 : 0;
    return (this.#stalledMs += this.#idleTicks > TICKS_UNTIL_BLOCKED ? BLOCKED_TICK_MS : worked);
  }
}
