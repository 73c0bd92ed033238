export type { Answer } from './facts/answer.js';
export type { Match } from './facts/matching.js';
export { Judge, judge, type Verdict, type Violation } from './judge.js';
export { traceOf } from './trace.js';
