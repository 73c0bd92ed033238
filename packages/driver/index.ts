export { checkAdapter } from './adapter-check.js';
export { lostCase, wireCase, type LostCaseId } from './case-result.js';
export { Checker, RunError, type Settings } from './checker.js';
export { localRunner, type LocalOptions } from './local-runner.js';
export type { Plan, Progress } from './plan.js';
export type { CaseResult, CaseRunner, Patience } from './runner.js';
export { reportOfCase } from './single-case.js';
export type { RuleSettings } from './tally.js';
