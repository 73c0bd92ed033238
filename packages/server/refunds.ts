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

  walkEnds(
    { spent, budget }: { spent: Map<string, number>; budget: number },
    method: string,
  ): void {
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
