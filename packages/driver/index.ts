export { checkAdapter } from './adapter-check.js';
export { lostCase, type CaseResult } from './case-result.js';
export { Checker, RunError } from './checker.js';
export { localRunner } from './local-runner.js';
export type { CaseOptions, CaseRunner } from './runner.js';
export { reportOfHistory } from './single-case.js';
export { Waits } from './waits.js';
