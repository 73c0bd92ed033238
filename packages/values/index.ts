export { LIMITS, REASONS } from './limits.js';
export type { SchemaValues } from './types.js';
export { valuesOf } from './values-of.js';
