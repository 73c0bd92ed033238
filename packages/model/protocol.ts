export const LIST_KINDS = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;
/** Also the name of the field that holds the items in a list result. */
export type ListKind = (typeof LIST_KINDS)[number];

export interface ListFacts {
  method: string;
  /** The field that makes an item unique within its list. */
  identity: 'name' | 'uri' | 'uriTemplate';
  capability: 'tools' | 'prompts' | 'resources';
}

export const LISTS: Record<ListKind, ListFacts> = {
  tools: { method: 'tools/list', identity: 'name', capability: 'tools' },
  prompts: { method: 'prompts/list', identity: 'name', capability: 'prompts' },
  resources: { method: 'resources/list', identity: 'uri', capability: 'resources' },
  resourceTemplates: {
    method: 'resources/templates/list',
    identity: 'uriTemplate',
    capability: 'resources',
  },
};

/** Templates have no notification of their own and share that of resources. */
export function listChangedMethod(list: ListKind): string {
  return `notifications/${LISTS[list].capability}/list_changed`;
}

/** Oldest first. Revisions are dates, so `<` and `>=` compare them. */
export const REVISIONS = [
  '2024-11-05',
  '2025-03-26',
  '2025-06-18',
  '2025-11-25',
  '2026-07-28',
] as const;
export type Revision = (typeof REVISIONS)[number];

/** The first revision without a handshake. */
export const MODERN = '2026-07-28';
/** The last revision with one, and the only one with tasks in its core. */
export const LAST_LEGACY = '2025-11-25';
/** The first revision in which `outputSchema` means anything. */
export const FIRST_WITH_OUTPUT_SCHEMA = '2025-06-18';

/** The least severe first. */
export const LOG_LEVELS = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
} as const;

export const ERROR_CODES = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  legacyResourceNotFound: -32002,
  headerMismatch: -32020,
  unsupportedVersion: -32022,
} as const;
