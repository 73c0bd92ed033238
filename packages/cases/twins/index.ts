import { jsonCopy, jsonEqual, type Feature, type JsonObject, type Scenario } from '#model';
import type { Edit } from '../shrink/edits.js';
import { tidied } from '../shrink/index.js';
import { WITHOUT_IN_DEFINITIONS } from './definitions.js';
import { WITHOUT_IN_EVENTS } from './events.js';
import { WITHOUT_IN_LAYOUT } from './layout.js';

export { withFullPages } from './layout.js';

/** By feature: the edits that each take it out, and change as little else as they can. */
const WITHOUT: Record<Feature, (scenario: Scenario, tool: string | undefined) => Edit[]> = {
  ...WITHOUT_IN_EVENTS,
  ...WITHOUT_IN_LAYOUT,
  ...WITHOUT_IN_DEFINITIONS,
};

/**
 * The scenario without one feature; none if it lacks that feature. Where there are several ways,
 * a finding needs the feature only if all of them pass. `tool` is the tool that a finding is about.
 */
export function twinsOf(scenario: Scenario, feature: Feature, tool?: string): Scenario[] {
  const original = jsonCopy(scenario) as JsonObject;
  return WITHOUT[feature](scenario, tool).flatMap((edit) => {
    const draft = jsonCopy(original) as Scenario;
    edit(draft);
    const twin = jsonEqual(jsonCopy(draft), original) ? undefined : tidied(draft);
    return twin ?? [];
  });
}
