export { checkAdapterFile, checkIsolated } from './check.js';
export type { ClientSource } from './client-source.js';
