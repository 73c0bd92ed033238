import type { JsonObject } from '#model';
import { Budget } from './budget.js';
import { limitsFrom, type Limits } from './limits.js';
import { walkList, type WalkSource } from './walk.js';

/** The items of each page of one whole walk, as they were served. Throws a `WalkFailure`. */
export async function servedPages(
  source: WalkSource,
  limits: Partial<Limits>,
): Promise<JsonObject[][]> {
  const pages: JsonObject[][] = [];
  const take = (items: JsonObject[], index: number): void =>
    void pages.splice(index, Infinity, items);
  await walkList({ ...source, take }, new Budget(limitsFrom(limits), new AbortController().signal));
  return pages;
}
