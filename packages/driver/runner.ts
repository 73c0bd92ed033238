import type { ListKind, Scenario, TraceLine } from '#model';
import type { Sighting, Verdict } from '#judge';

/** How long the driver waits for a client, in milliseconds. */
export interface Patience {
  /** For an announced change to show in `list`. */
  settleMs: number;
  /** For an answer, while nothing happens on the wire. */
  timeoutMs: number;
  /** After a case, for timers that the client left behind. */
  lingerMs: number;
}

export interface TracedSighting extends Sighting {
  trace: TraceLine[];
}

/** Plain JSON, so that it can come from another process. */
export interface CaseResult extends Omit<Verdict, 'sightings'> {
  sightings: TracedSighting[];
  /** The longest that a change took to show. */
  convergedMs: number;
  /** What `connect` threw before any handshake. */
  connectError?: string;
}

/** Runs cases against one client, one at a time, here or in another process. */
export interface CaseRunner {
  client: { name: string; lists: ListKind[]; neighbours: number; wireOnly?: true };
  /** Throws a `UsageError` if the adapter is broken. */
  run(scenario: Scenario, patience: Patience): Promise<CaseResult>;
  /** Ends what the runner keeps between cases. `run` may follow it. */
  stop(): Promise<void>;
}
