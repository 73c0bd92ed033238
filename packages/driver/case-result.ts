import { judgeWire, traceOf, type Verdict } from '#judge';
import type { History, RuleId } from '#model';
import type { CaseResult } from './runner.js';
import { scrub } from './scrub.js';

export function resultOf(history: History, verdict: Verdict, convergedMs = 0): CaseResult {
  const sightings = verdict.sightings.map((sighting) => ({
    ...sighting,
    trace: traceOf(history, sighting),
  }));
  return { ...verdict, sightings, convergedMs };
}

/** A case judged on the wire alone. `refused`: the client said in some other way that it failed. */
export function wireCase(history: History, { refused = false } = {}): CaseResult {
  return resultOf(history, judgeWire(history, refused));
}

export type LostCaseId =
  | 'client-hung/spinning'
  | 'client-hung/other'
  | 'client-crashed/exit'
  | 'client-crashed/uncaught-error';

/** A case whose history was lost with the process that ran it. */
export function lostCase(id: LostCaseId, what: string): CaseResult {
  const [rule, cause] = id.split('/') as [RuleId, string];
  const sighting = {
    rule,
    causes: [cause],
    message: scrub(what),
    at: 0,
    subject: { list: 'tools' as const },
    trace: [],
  };
  return {
    sightings: [rule === 'client-hung' ? { ...sighting, restsOnWait: true } : sighting],
    exercised: [rule],
    notExercised: [],
    convergedMs: 0,
  };
}
