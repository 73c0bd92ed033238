import { ERROR_CODES, type ListKind } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

/** After this many errors the server falls silent, which ends even a loop that retries errors. */
const ERRORS_PAST_BUDGET = 20;

/** Complete walks are a loop once they use this many budgets within one period. */
const BUDGETS_PER_FLOOD = 40;
const FLOOD_PERIOD_MS = 10 * 60_000;

/**
 * Gives back what a complete walk has spent. The driver renews the budget at each step; a server
 * without one may live for days, and be listed any number of times.
 */
export class Refunds {
  private readonly begun = new Set<string>();
  private readonly given = new Map<string, number>();
  private periodStart: number;

  constructor(private readonly now: () => number) {
    this.periodStart = now();
  }

  /** Only a walk that has a first page counts, so a loop over the last page gets nothing back. */
  walkBegins(method: string): void {
    this.begun.add(method);
  }

  walkEnds({ spent, budget }: ServerState, method: string): void {
    if (!this.begun.delete(method)) return;
    if (this.now() - this.periodStart >= FLOOD_PERIOD_MS) {
      this.periodStart = this.now();
      this.given.clear();
    }
    const used = spent.get(method) ?? 0;
    const given = (this.given.get(method) ?? 0) + used;
    if (used > budget || given > (BUDGETS_PER_FLOOD - 1) * budget) return;
    this.given.set(method, given);
    spent.set(method, 0);
  }
}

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
