import type { CheckSettings, RuleId } from '#model';
import type { CaseOptions } from './runner.js';

const SLOW_MS = 5000;
const SETTLE_MS = 60_000;
/** Past the longest bound that a right client may have on a virtual clock, and past the SDK's on a real one. */
const SILENCE_MS = { virtual: 601_000, real: 65_000 };
const UNSEEN_MS = 8000;
const CONFIRM_MS = 1500;
const LINGER_MS = 250;

/**
 * `full` proves a new finding. `usual` is that too, until the client is known to lag or hang.
 * `medium` checks a scenario that is reported, and `brief` is for searching.
 */
export type WaitLength = 'brief' | 'usual' | 'medium' | 'full';

/**
 * How long each case waits. Real waits would take most of a run, so each finding that rests on
 * one gets the full wait once, and brief ones count its other cases.
 */
export class Waits {
  /** Wait after each case for stray timers, so that a crash lands on the case that caused it. */
  lingers = false;
  /** The client waits for something that a virtual clock cannot see. */
  realTime = false;
  /** Whether the client's messages take time. */
  carriesBytes = false;
  /** The longest that a change took to show on real time. */
  slowestMs = 0;
  private lags: boolean;
  private hangs = false;

  constructor(private readonly settings: CheckSettings) {
    this.lags = settings.rules?.['catalog-stale'] === 'off';
  }

  get areShortened(): boolean {
    return this.lags || this.hangs;
  }

  /** A finding of this rule has had its full wait, or needs none. */
  shorten(rule: RuleId): void {
    if (rule === 'client-hung') this.hangs = true;
    else this.lags = true;
  }

  /** `size` is the number of the case's pages and items. */
  options(length: WaitLength, size = 0): CaseOptions {
    const { settleMs = SETTLE_MS, timeoutMs } = this.settings;
    // In memory a client's work on a large catalog holds up the watchdog too.
    const brief = this.carriesBytes
      ? { settleMs: 60, timeoutMs: 1000 + 5 * size }
      : { settleMs: 10, timeoutMs: 20 };
    const [isMedium, isFull] = [length === 'medium', length === 'full'];
    const settles = isMedium
      ? 2000
      : !isFull && (this.lags || length === 'brief')
        ? brief.settleMs
        : Infinity;
    const isHanging = this.hangs && !isMedium && !isFull;
    const realSilence = isHanging
      ? brief.timeoutMs
      : isFull || length === 'usual'
        ? Infinity
        : UNSEEN_MS;
    const unseen = isHanging ? 0 : this.hangs && isMedium ? 500 : Infinity;
    return {
      virtual: { settleMs, timeoutMs: timeoutMs ?? SILENCE_MS.virtual },
      real: {
        settleMs: Math.min(settleMs, settles + 2 * this.slowestMs),
        timeoutMs:
          isMedium && timeoutMs ? timeoutMs : Math.min(timeoutMs ?? SILENCE_MS.real, realSilence),
      },
      longest: { settleMs, timeoutMs: timeoutMs ?? SILENCE_MS.real },
      ignoresPhantoms: this.settings.rules?.['catalog-phantom'] === 'off',
      slowMs: this.settings.settleMs === undefined ? SLOW_MS : Infinity,
      unseenMs: Math.min(timeoutMs ?? UNSEEN_MS, unseen),
      confirmMs: isFull ? CONFIRM_MS : 0,
      lingerMs: this.lingers ? LINGER_MS : 0,
      realTime: this.realTime,
    };
  }
}
