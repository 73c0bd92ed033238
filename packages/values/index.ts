export { LIMITS, REASONS } from './limits.js';
export { INVALID_KINDS, type InvalidKind, type SchemaValues } from './types.js';
export { valuesOf } from './values-of.js';
