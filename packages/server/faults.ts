import { ERROR_CODES, type Fault, type JsonObject, type ListKind } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

/** Fails a list request as the script says. A fault of HTTP takes its nearest form elsewhere. */
export function playFault(
  state: ServerState,
  request: Request,
  list: ListKind,
  fault: Fault,
): void {
  const { exchange } = request;
  const status = fault.status ?? 503;
  switch (fault.type) {
    case 'error':
      return request.fail(fault.code ?? ERROR_CODES.internal, 'The page failed');
    case 'malformed':
      return request.answer((fault.result as JsonObject | undefined) ?? { [list]: 'not-a-list' });
    case 'expire-cursors':
      state.catalog(list).expireCursors();
      return request.fail(ERROR_CODES.invalidParams, 'Invalid cursor: it has expired');
    case 'http-status':
      if (exchange.refuse) return exchange.refuse(status);
      return request.fail(ERROR_CODES.internal, `The page failed with status ${status}`);
    case 'drop-stream':
      return exchange.drop ? exchange.drop() : exchange.hangUp();
    case 'close':
      return exchange.hangUp();
    case 'reconnect':
    case 'expire-session':
      for (const catalog of state.catalogs.values()) catalog.expireCursors();
      exchange.endSession?.();
      if (fault.type === 'expire-session' && exchange.endSession) return exchange.refuse?.(404);
      return exchange.hangUp();
    case 'silence':
    case 'identity':
      return;
  }
}
