import { ERROR_CODES, type ListKind } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

/** After this many errors the server falls silent, which ends even a loop that retries errors. */
const ERRORS_PAST_BUDGET = 20;

/** Counts a request, and deals with it if it is past the budget. */
export function withinBudget(state: ServerState, request: Request, list: ListKind): boolean {
  const { method } = request;
  const { budget, server } = state;
  const spent = (state.spent.get(method) ?? 0) + 1;
  state.spent.set(method, spent);
  if (spent <= budget) return true;
  if (spent === budget + 1)
    state.history.push({ type: 'over-budget', server, list, method, budget });
  if (spent <= budget + ERRORS_PAST_BUDGET) {
    const message = `pagewalk: more than ${budget} ${method} requests; the client seems to loop (the scenario's "budget" sets this limit)`;
    request.fail(ERROR_CODES.internal, message);
  }
  return false;
}
