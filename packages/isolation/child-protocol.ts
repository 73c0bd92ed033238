import type { CaseOptions, CaseResult, CaseRunner } from '#driver';
import type { Scenario } from '#model';
import type { ClientSource } from './client-source.js';

export type ChildRequest =
  | { op: 'load'; source: ClientSource }
  | { op: 'run'; scenario: Scenario; options: CaseOptions; allowanceMs: number }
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
