import { ERROR_CODES, type Fault, type FaultType, type JsonObject, type ListKind } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

type Play = (request: Request, fault: Fault, state: ServerState, list: ListKind) => void;

export function refuseExpired(request: Request): void {
  request.fail(ERROR_CODES.invalidParams, 'Invalid cursor: it has expired');
}

function forgetClient({ exchange }: Request, state: ServerState): void {
  for (const catalog of state.catalogs.values()) catalog.expireCursors();
  exchange.endSession?.();
}

/** What each fault does to a list request. A fault of HTTP takes its nearest form elsewhere. */
export const PLAY_FAULT: Record<FaultType, Play> = {
  error: (request, { code = ERROR_CODES.internal }) => request.fail(code, 'The page failed'),
  malformed: (request, { result }, _state, list) =>
    request.answer((result as JsonObject | undefined) ?? { [list]: 'not-a-list' }),
  'expire-cursors'(request, _fault, state, list) {
    state.catalog(list).expireCursors();
    refuseExpired(request);
  },
  close: ({ exchange }) => exchange.hangUp(),
  reconnect(request, _fault, state) {
    forgetClient(request, state);
    request.exchange.hangUp();
  },
  silence() {},
  identity(_request, _fault, state) {
    const events = state.history.filter(({ type }) => type !== 'received').length;
    state.serverInfo = { name: 'another-server', version: `${events}.0.0` };
    state.history.push({ type: 'identity-changed', server: state.server });
  },
  'http-status'(request, { status = 503 }) {
    if (request.exchange.refuse) request.exchange.refuse(status);
    else request.fail(ERROR_CODES.internal, `The page failed with status ${status}`);
  },
  'drop-stream': ({ exchange }) => (exchange.drop ? exchange.drop() : exchange.hangUp()),
  'expire-session'(request, _fault, state) {
    forgetClient(request, state);
    if (request.exchange.endSession) request.exchange.refuse?.(404);
    else request.exchange.hangUp();
  },
};
