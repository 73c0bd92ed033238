import { ERROR_CODES, FAULTS, type FailureReason, type JsonObject, type ListKind } from '#model';
import { intercept } from './actions.js';
import { withinBudget } from './budget.js';
import { PLAY_FAULT, refuseExpired } from './faults.js';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

export function serveList(state: ServerState, request: Request, list: ListKind): void {
  if (state.delay) state.delay(() => serveNow(state, request, list));
  else serveNow(state, request, list);
}

/** Answers one list request, with whatever the script sets off on the way. */
function serveNow(state: ServerState, request: Request, list: ListKind): void {
  if (!withinBudget(state, request, list)) return;
  const { history, refunds, server, triggers } = state;
  const { cursor } = request.params;
  if (cursor === undefined) refunds?.walkBegins(request.method);
  const catalog = state.catalogs.get(list);
  if (!catalog) {
    refunds?.walkEnds(state, request.method);
    history.push({ type: 'unserved', server, list, declared: state.declares(list) });
    return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  }

  const number = history.length;
  history.push({ type: 'request', server, list, request: number, cursor });
  state.onListRequest?.(list, state.spent.get(request.method) ?? 0);
  const recordFailure = (reason: FailureReason, code?: number): void => {
    history.push({ type: 'failure', server, list, request: number, reason, ...(code && { code }) });
  };

  const index = catalog.indexOf(cursor);
  if (index === undefined) {
    recordFailure('unknown-cursor');
    return request.fail(ERROR_CODES.invalidParams, 'Invalid cursor: this server never issued it');
  }

  const change = triggers.takeChange(list, index + 1);
  if (change && !change.at.inFlight) state.change(change);
  const token = state.tokenOf(request);
  const position = catalog.locate(cursor, token);
  if (change?.at.inFlight) state.change(change);

  const fault = triggers.takeFault(list, index + 1);
  const fails = fault && FAULTS[fault.type].failure;
  if (fails) recordFailure(fault.type, fault.code);
  if (fault) PLAY_FAULT[fault.type](request, fault, state, list);
  if (fails) return;
  if (!position) {
    recordFailure('expire-cursors');
    return refuseExpired(request);
  }

  const { items, next, ttlMs, cacheScope } = catalog.pageAt(position);
  const result: JsonObject = { [list]: items.map((item) => item.definition) };
  if (next !== undefined) result.nextCursor = next;
  if (request.modern) Object.assign(result, { ttlMs, cacheScope });
  const { restarts } = state;
  const send = (): void => {
    if (state.restarts > restarts) {
      recordFailure('reconnect');
      return request.exchange.hangUp();
    }
    catalog.issue(position, next, token);
    if (next === undefined || next === null) refunds?.walkEnds(state, request.method);
    const { version } = position.version;
    const sentTtl = request.modern ? ttlMs : 0;
    history.push({
      type: 'page',
      server,
      list,
      request: number,
      version,
      index,
      items,
      next,
      ttlMs: sentTtl,
    });
    request.answer(result);
  };
  const script = intercept(state, request, { list, page: index + 1 });
  if (!script) return triggers.sendOrHold(list, index + 1, send);
  script.flight.onAbort = (why) => recordFailure(why === 'cancelled' ? 'silence' : why);
  void script.play().then(() => script.flight.end() && triggers.sendOrHold(list, index + 1, send));
}
