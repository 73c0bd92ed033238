import type { ListKind, Observable, Scenario } from '#model';
import type { CaseResult } from './case-result.js';

/** How long the driver waits for a client, in milliseconds. */
export interface Timeouts {
  /** For an announced change to show in `list`. */
  settleMs: number;
  /** For an answer, while nothing happens on the wire. */
  timeoutMs: number;
}

export interface CaseOptions {
  /** The waits on a virtual clock, where they are free, and those on a real one. */
  virtual: Timeouts;
  real: Timeouts;
  /** The real waits that a finding names: those with which it is proved. */
  longest: Timeouts;
  /** A change that takes longer than this to show is slow. */
  slowMs: number;
  /** On a virtual clock: the real time that a silent client gets, for work that does not show. */
  unseenMs: number;
  /** On a virtual clock: how much of the waiting in each step is done in real time too. */
  confirmMs: number;
  /** After a case on real time: how long to wait for timers that the client left behind. */
  lingerMs: number;
  /** Runs the case on real time from its start. */
  realTime: boolean;
  /** Lets a loop run past every bound that a right client may have. */
  fullBounds?: boolean;
  /** The rule `catalog-phantom` is off, so such entries do not end a case. */
  ignoresPhantoms: boolean;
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
