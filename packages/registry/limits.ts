import { UsageError } from '#model';

/** The bounds of one discovery of one list. */
export interface Limits {
  /** Page requests, retries and restarts included. Default: 2,000. */
  maxPages: number;
  /** Default: 20,000. */
  maxItems: number;
  /** Of the pages as JSON. Default: 64 MiB. */
  maxBytes: number;
  /** From the first request to the answer of `approve`. Default: 60,000. */
  timeoutMs: number;
  /** How often a page that got an error is asked for again. Default: 2. */
  retries: number;
  /** How often a walk starts again from the top. Default: 5. */
  restarts: number;
  /** The first repeat is immediate, the second waits this long, then it doubles. Default: 25. */
  backoffMs: number;
  /** Over HTTP, how long to wait after the last page for a late `list_changed`. Default: 10. */
  graceMs: number;
  /** How long a page without `ttlMs` stays fresh, unless `list_changed` comes. Default: 0. */
  defaultTtlMs: number;
}

const DEFAULTS: Limits = {
  maxPages: 2000,
  maxItems: 20_000,
  maxBytes: 64 * 2 ** 20,
  timeoutMs: 60_000,
  retries: 2,
  restarts: 5,
  backoffMs: 25,
  graceMs: 10,
  defaultTtlMs: 0,
};

export function limitsFrom(options: Partial<Limits>): Limits {
  const limits = { ...DEFAULTS };
  for (const name of Object.keys(DEFAULTS) as (keyof Limits)[]) {
    const value = options[name] ?? DEFAULTS[name];
    // NaN would switch a bound off without a sound.
    if (typeof value !== 'number' || !(value >= 0)) {
      throw new UsageError(`Registry: ${name} must be a number from 0, not ${String(value)}`);
    }
    limits[name] = value;
  }
  return limits;
}
