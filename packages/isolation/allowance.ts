import { listingsOf, type Scenario } from '#model';

/** Below this, one garbage collection could pass for a spin. */
const MIN_MS = 500;
/** A client may compile a whole catalog in one go. */
const MS_PER_ITEM = 5;
const MS_PER_BYTE_OF_DEFINITION = 0.005;
/** What a client may have gathered from an endless list when it stops. */
const ENDLESS_ITEMS = 1000;

/** How much CPU time a client may use in this scenario without yielding to the event loop. */
export function allowanceFor(scenario: Scenario, timeoutMs: number): number {
  let allowance = Math.max(timeoutMs, MIN_MS);
  for (const { listing } of [scenario, ...(scenario.neighbours ?? [])].flatMap(listingsOf)) {
    if (listing.endless) allowance += ENDLESS_ITEMS * MS_PER_ITEM;
    for (const item of listing.pages.flatMap((page) => page.items)) {
      const bytes = typeof item === 'string' ? 0 : JSON.stringify(item).length;
      allowance += MS_PER_ITEM + bytes * MS_PER_BYTE_OF_DEFINITION;
    }
  }
  return allowance;
}
