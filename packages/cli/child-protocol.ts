import type { CaseResult, CaseRunner, Patience } from '#driver';
import type { ListKind, Scenario, Wire } from '#model';

export const BUILT_IN_CLIENTS = ['sdk', 'sdk-v2', 'registry'] as const;
export type BuiltInName = (typeof BUILT_IN_CLIENTS)[number];

export interface BuiltInOptions {
  wire?: Wire;
  era?: 'legacy' | 'modern';
  listChanged?: boolean;
}

/** The client under test, as the command line names it. */
export type ClientSource =
  | { kind: 'file'; path: string }
  | { kind: 'built-in'; name: BuiltInName; options: BuiltInOptions }
  | { kind: 'worker'; command: string }
  | { kind: 'command'; command: string; lists: ListKind[] };

export type ChildRequest =
  | { op: 'load'; source: ClientSource }
  | { op: 'run'; scenario: Scenario; patience: Patience; allowanceMs: number }
  | { op: 'stop' };

export type ChildReply =
  | { type: 'loaded'; client: CaseRunner['client'] }
  | { type: 'result'; result: CaseResult; cpuMs: number }
  /** `usage`: the user's fault, not pagewalk's. */
  | { type: 'error'; message: string; usage: boolean }
  /** An error escaped from the client while no case was running. */
  | { type: 'crashed'; message: string };

/** A pipe to the parent, which the child's watchdog thread writes to when the client spins. */
export const ALARM_FD = 4;
