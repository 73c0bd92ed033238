import type { ListKind, Observable, Scenario } from '#model';
import type { CaseResult } from './case-result.js';

/** How long the driver waits for a client, in milliseconds. */
export interface Timeouts {
  /** For an announced change to show in `list`. */
  settleMs: number;
  /** For an answer, while nothing happens on the wire. */
  timeoutMs: number;
  /** After a case, for timers that the client left behind. */
  lingerMs: number;
}

export interface CaseOptions extends Timeouts {
  /** Whether the result is to say why each answer passed. */
  reasons?: boolean;
}

/** Runs cases against one client, one at a time, here or in another process. */
export interface CaseRunner {
  client: { name: string; lists: ListKind[]; neighbours: number; observable: Observable };
  /** Throws a `UsageError` if the adapter is broken. */
  run(scenario: Scenario, options: CaseOptions): Promise<CaseResult>;
  /** Ends what the runner keeps between cases. `run` may follow it. */
  stop(): Promise<void>;
}
