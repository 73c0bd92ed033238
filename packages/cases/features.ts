import { listingsOf, type Listing, type Scenario } from '#model';

function addLayoutFeatures({ pages, endless }: Listing, features: Set<string>): void {
  if (pages.length > 1) features.add('several pages');
  if (pages.length > 30) features.add('more than 30 pages');
  if (endless) features.add('endless list');
  else if (typeof pages.at(-1)?.next === 'string') features.add('cycle');
  const cursors = new Set<unknown>();
  for (const { items, next, ttlMs } of pages) {
    if (items.length === 0) features.add('empty page');
    if (items.some((item) => typeof item !== 'string')) features.add('whole definition');
    if (ttlMs) features.add('ttlMs');
    if (next === undefined) continue;
    if (typeof next !== 'string') features.add('malformed cursor');
    else if (cursors.has(next)) features.add('repeated cursor');
    else features.add(next === '' ? 'empty cursor' : 'scripted cursor');
    cursors.add(next);
  }
}

/** What a scenario has in it, for a report to say what a run covered. */
export function featuresOf(scenario: Scenario): string[] {
  const features = new Set<string>();
  for (const { list, listing } of listingsOf(scenario)) {
    features.add(`list: ${list}`);
    addLayoutFeatures(listing, features);
  }
  for (const { announce } of scenario.changes ?? []) {
    features.add(announce === false ? 'silent change mid-walk' : 'announced change mid-walk');
  }
  for (const { type } of scenario.faults ?? []) features.add(`fault: ${type}`);
  for (const step of scenario.steps ?? []) {
    if (step.do === 'hold') features.add('held reply');
    if (step.do !== 'change') continue;
    features.add(
      step.announce === false ? 'silent change between walks' : 'announced change between walks',
    );
    if (typeof step.announce === 'number') features.add('burst of notifications');
  }
  if (scenario.neighbours) features.add('scripted neighbour');
  if (scenario.splitFrames) features.add('split frames');
  if (scenario.replies === 'sse') features.add('streamed replies');
  return [...features];
}
