import {
  ERROR_CODES,
  LAST_LEGACY,
  LOG_LEVELS,
  META,
  MODERN,
  REVISIONS,
  isObject,
  type JsonObject,
  type Revision,
} from '#model';
import { mismatchedHeader, revisionInMeta } from './headers.js';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

const supported = ({ script }: ServerState): Revision[] =>
  script.revision ? [script.revision] : REVISIONS.toReversed();

const instructionsOf = ({ script: { instructions } }: ServerState): JsonObject =>
  instructions === undefined ? {} : { instructions };

const offersSubscriptions = ({ capabilities: { resources } }: ServerState): boolean =>
  isObject(resources) && resources.subscribe === true;

function refuseRevision(state: ServerState, request: Request, requested: unknown): void {
  const data = {
    supported: supported(state),
    requested: typeof requested === 'string' ? requested : '',
  };
  const message = `Unsupported protocol version; this server speaks ${data.supported.join(', ')}`;
  request.fail(ERROR_CODES.unsupportedVersion, message, data);
}

function settleOn(
  state: ServerState,
  { session, method, modern }: Request,
  revision: Revision,
): void {
  if (session.revision === revision) return;
  session.revision = revision;
  state.history.push({
    type: 'handshake',
    server: state.server,
    revision,
    wire: session.wire,
    ...(!modern && method !== 'initialize' && { implied: true }),
  });
}

/** Checks what the request's era asks of every request, and answers it if it falls short. */
export function admit(state: ServerState, request: Request): boolean {
  const { method, params, exchange, session } = request;
  if (!request.modern) {
    if (method === 'initialize' || method === 'server/discover') return true;
    if (state.script.revision === MODERN || session.revision === MODERN) {
      request.fail(ERROR_CODES.invalidParams, `_meta lacks ${META.protocolVersion}`);
      return false;
    }
    // A bare paginator has no handshake.
    if (!session.revision) settleOn(state, request, state.script.revision ?? LAST_LEGACY);
    return true;
  }
  const header =
    exchange.header && mismatchedHeader(method, params, exchange.header.bind(exchange));
  if (revisionInMeta(params) === undefined) {
    request.fail(ERROR_CODES.invalidParams, `_meta lacks ${META.protocolVersion}`);
  } else if (header) {
    request.fail(
      ERROR_CODES.headerMismatch,
      `${header} is missing, malformed or differs from the body`,
    );
  } else if (revisionInMeta(params) !== MODERN) {
    refuseRevision(state, request, revisionInMeta(params));
  } else if (!isObject((params._meta as JsonObject)[META.clientCapabilities])) {
    request.fail(ERROR_CODES.invalidParams, `_meta lacks ${META.clientCapabilities}`);
  } else {
    // Discovery settles nothing: some clients probe with it and then initialize.
    if (method !== 'server/discover') settleOn(state, request, MODERN);
    return true;
  }
  return false;
}

export function serveInitialize(state: ServerState, request: Request): void {
  const asked = request.params.protocolVersion;
  if (state.script.revision === MODERN) return refuseRevision(state, request, asked);
  const known = REVISIONS.find((revision) => revision === asked && revision < MODERN);
  const protocolVersion = state.script.revision ?? known ?? LAST_LEGACY;
  settleOn(state, request, protocolVersion);
  const capabilities =
    state.offersTasks && protocolVersion === LAST_LEGACY
      ? { tasks: { requests: { tools: { call: {} } } }, ...state.capabilities }
      : state.capabilities;
  request.answer({
    protocolVersion,
    capabilities,
    serverInfo: state.serverInfo,
    ...instructionsOf(state),
  });
}

export function serveDiscover(state: ServerState, request: Request): void {
  const { capabilities } = state;
  const supportedVersions = supported(state);
  request.answer({
    supportedVersions,
    capabilities,
    ...instructionsOf(state),
    ttlMs: 0,
    cacheScope: 'private',
  });
}

export function serveSetLevel(state: ServerState, request: Request): void {
  if (!state.capabilities.logging)
    return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  const level = LOG_LEVELS.find((known) => known === request.params.level);
  if (!level) return request.fail(ERROR_CODES.invalidParams, 'Unknown level');
  request.session.logLevel = level;
  request.answer({});
}

/** Answers `resources/subscribe` and `resources/unsubscribe`. */
export function serveSubscribe(state: ServerState, request: Request): void {
  if (offersSubscriptions(state)) request.answer({});
  else request.fail(ERROR_CODES.methodNotFound, 'Method not found');
}

/** The request stays unanswered for as long as the subscription lasts. */
export function serveListen(state: ServerState, { id, params, session, exchange }: Request): void {
  const asked = isObject(params.notifications) ? params.notifications : {};
  const filter: JsonObject = {};
  for (const [capability, offered] of Object.entries(state.capabilities)) {
    const flag = `${capability}ListChanged`;
    if (asked[flag] === true && isObject(offered) && offered.listChanged) filter[flag] = true;
  }
  if (offersSubscriptions(state) && Array.isArray(asked.resourceSubscriptions)) {
    filter.resourceSubscriptions = asked.resourceSubscriptions;
  }
  session.subscriptions.set(id, { filter, exchange });
  exchange.send({
    jsonrpc: '2.0',
    method: 'notifications/subscriptions/acknowledged',
    params: { _meta: { [META.subscriptionId]: id }, notifications: filter },
  });
}
