export type { Factory } from './client/adapter.js';
export { FIELD_KINDS, type FaultyClient } from './faulty/bug.js';
export { faultyClients } from './faulty/index.js';
export { rightClients, thin } from './right/index.js';
export type { Era, Route } from './rpc/session.js';
