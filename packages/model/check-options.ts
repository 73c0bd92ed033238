import type { JsonObject } from './json.js';
import type { RuleId, RuleSetting } from './rules.js';
import type { Scenario } from './scenario-schema.js';

export interface Progress {
  done: number;
  total: number;
  findings: number;
  /** The id that is being shrunk. */
  shrinking?: string;
}

/** Which cases a run has. */
export interface CheckPlan {
  /** Default: 1. */
  seed?: number | undefined;
  /** The number of generated cases. Default: 200, or none with `scenarios`. */
  runs?: number | undefined;
  /** Whether to run the named cases. Default: `true`, unless there are `scenarios`. */
  corpus?: boolean | undefined;
  /** Only these: names from the corpus, or data. */
  scenarios?: (string | Scenario)[] | undefined;
  /** Real tool definitions, for the corpus and the generators to lay out. */
  catalog?: JsonObject[] | undefined;
  /** One part of the run. `index` counts from 1. */
  shard?: { index: number; count: number } | undefined;
  /** The path of a baseline file: its findings are known, and do not fail the run. */
  baseline?: string | undefined;
  /** Writes the failing findings of this run to `baseline`, and drops its stale entries. */
  updateBaseline?: boolean | undefined;
  /** Whether to run the baseline's own scenarios. Default: `true`. */
  checkStale?: boolean | undefined;
  /** Ends the run early; the report then has `interrupted`. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Gets, for each case, a line for each answer of the client with why it passed or did not. */
  onReasons?: ((name: string, reasons: string[]) => void) | undefined;
}

export type RuleSettings = Partial<Record<RuleId, RuleSetting>>;

/** How a client is judged. */
export interface CheckSettings {
  /** Overrides the severity of every finding of a rule. */
  rules?: RuleSettings | undefined;
  /** How long an announced change may take to show. Default: 60,000, with a warning past 5,000. */
  settleMs?: number | undefined;
  /** How long the client may be silent while the server owes it nothing. Default: ten virtual minutes, or 65 real seconds. */
  timeoutMs?: number | undefined;
  /** In place of the virtual clock: the function that advances a test's own fake timers. */
  wait?: ((ms: number) => unknown) | undefined;
}
