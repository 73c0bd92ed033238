export const TICK_MS = 50;

/** Slots of the memory that the main thread shares with the watchdog. */
export const BEATS = 0;
/** In milliseconds; 0 while nothing is watched. */
export const ALLOWANCE = 1;

/** A thread that sleeps in a synchronous call uses no CPU, and is charged this much for a tick. */
const BLOCKED_TICK_MS = TICK_MS / 8;

export interface Reading {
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
  #last: Reading | undefined;
  #stalledMs = 0;

  tick(now: Reading): number {
    const last = this.#last;
    this.#last = now;
    if (last?.beats !== now.beats) return (this.#stalledMs = 0);
    // The garbage collector's threads can make CPU time run faster than the wall clock.
    const worked = Math.min(now.cpuMs - last.cpuMs, now.wallMs - last.wallMs);
    return (this.#stalledMs += Math.max(worked, BLOCKED_TICK_MS));
  }
}
