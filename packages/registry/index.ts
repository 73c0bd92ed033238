export type { ToolResult } from './call.js';
export { capabilityOf, meansNoSuchList } from './capabilities.js';
export type { Definition, Digests } from './catalog.js';
export {
  awaitLateNotifications,
  onListChanged,
  rawRequest,
  type RegistryClient,
} from './client.js';
export { DriftRefusedError, type CatalogDiff, type ChangedItem } from './diff.js';
export {
  IncompleteCatalogError,
  ToolCallError,
  WalkFailure,
  type CallRefusal,
  type IncompleteReason,
} from './errors.js';
export type { Decision, Evidence, ListEvidence } from './evidence.js';
export type { Limits } from './limits.js';
export type { Page, ServerIdentity } from './page.js';
export { Registry, type CallOptions, type Cancellable, type RegistryOptions } from './registry.js';
export { servedPages } from './served-pages.js';
