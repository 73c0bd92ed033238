import { traceOf, type Verdict, type Violation } from '#judge';
import type { History, TraceLine } from '#model';
import { scrub } from './scrub.js';

export interface TracedViolation extends Violation {
  trace: TraceLine[];
}

/** Plain JSON, so that it can come from another process. */
export interface CaseResult extends Verdict {
  violations: TracedViolation[];
  /** The longest that a change took to show. */
  convergedMs: number;
  requests: number;
  /** The clock was virtual to the end of the case. */
  virtual: boolean;
  /** It jumped to a timer of the client. */
  firedTimers: boolean;
  /** What `connect` threw. `early`: before any handshake, so that the adapter is to blame. */
  connectError?: { message: string; early: boolean };
}

export function resultOf(history: History, verdict: Verdict): CaseResult {
  const violations = verdict.violations.map((one) => ({ ...one, trace: traceOf(history, one) }));
  const requests = history.reduce((sum, { type }) => sum + Number(type === 'request'), 0);
  return { ...verdict, violations, convergedMs: 0, requests, virtual: false, firedTimers: false };
}

/** A case whose history was lost with the process that ran it. */
export function lostCase(
  rule: 'client-hung' | 'client-crashed',
  cause: string,
  what: string,
): CaseResult {
  const about = {
    at: 0,
    subject: { list: 'tools' },
    ...(rule === 'client-hung' && { restsOnWait: true as const }),
  } as const;
  const violations = [{ rule, causes: [cause], message: scrub(what), ...about }];
  return resultOf([], { violations, exercised: [rule], notExercised: [], listed: false });
}
