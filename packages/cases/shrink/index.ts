import { jsonCopy, jsonEqual, parseScenario, type JsonObject, type Scenario } from '#model';
import { drop } from './edits.js';
import { withFewerItems, withPlainerPages } from './listings.js';
import { withoutOptions, withoutParts } from './parts.js';

/** The draft as a valid scenario, if it is one. */
export function tidied(draft: Scenario): Scenario | undefined {
  for (const key of ['changes', 'faults', 'neighbours'] as const) {
    if (draft[key]?.length === 0) drop(draft, key);
  }
  try {
    return parseScenario(draft);
  } catch {
    return undefined;
  }
}

/** Valid scenarios that are one step simpler than this one, the largest steps first. */
export function* smallerThan(scenario: Scenario): Generator<Scenario> {
  const original = jsonCopy(scenario) as JsonObject;
  for (const edits of [withoutParts, withFewerItems, withoutOptions, withPlainerPages]) {
    for (const edit of edits(scenario)) {
      const draft = jsonCopy(original) as Scenario;
      edit(draft);
      const smaller = tidied(draft);
      if (smaller && !jsonEqual(smaller as JsonObject, original)) yield smaller;
    }
  }
}
