export type { Match } from './matching.js';
export { Reading, judge } from './reading.js';
export { traceOf } from './trace.js';
export type { Sighting, Verdict } from './verdict.js';
export type { View } from './view.js';
export { judgeWire } from './wire.js';
