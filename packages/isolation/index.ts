export { checkAdapterFile, checkIsolated } from './check.js';
export type { ClientSource } from './client-source.js';
export { WIRE_LIMITS, wireVerdict, withoutAdapterRules } from './wire-verdict.js';
