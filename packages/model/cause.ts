// What a row of the table of causes holds, and the shorthand in which the rows are written.
import type { Feature } from './features.js';
import { FIRST_WITH_OUTPUT_SCHEMA, LAST_LEGACY, MODERN, type Revision } from './protocol.js';
import type { Requirement } from './rules.js';

/** What it takes to name a cause. */
interface Proof {
  /** The history shows it by itself. */
  seen: boolean;
  /** The scenario must pass without this. */
  feature: Feature | undefined;
  /** Corpus cases with this cause and little else. One that fails spares other cases their experiments. */
  isolatedBy: string[];
}

export interface Cause extends Proof {
  diagnosis: string;
  fix: string;
  /** Strongest first. The first that holds in the revision is the basis; with none it is policy. */
  requirements: Requirement[];
  /** The client did something defensible, so the finding only warns: always, or from this revision on. */
  mild?: true | Revision;
  /** It tells what followed, and not why. Another finding of its problem says more. */
  isEffect?: true;
  /** Findings, or whole rules, whose fault brings this one with it. It is then their symptom. */
  follows?: string[];
  /** The requirements bind only a client that gets it right in the twin. */
  bindsIfTwinPasses?: true;
}

export const seen = (feature?: Feature): Proof => ({ seen: true, feature, isolatedBy: [] });
export const by = (feature: Feature, ...isolatedBy: string[]): Proof => ({
  seen: false,
  feature,
  isolatedBy,
});
/** It needs no feature at all, which only the plainest case can show. */
export const plainly = (...isolatedBy: string[]): Proof => ({
  seen: false,
  feature: undefined,
  isolatedBy,
});

export function cause(
  proof: Proof,
  diagnosis: string,
  fix: string,
  ...requirements: Requirement[]
): Cause {
  return { ...proof, diagnosis, fix, requirements };
}

export const mild = (...row: Parameters<typeof cause>): Cause => ({ ...cause(...row), mild: true });
export const effect = (...row: Parameters<typeof cause>): Cause => ({
  ...cause(...row),
  isEffect: true,
});

export const after = (follows: string[], row: Cause): Cause => ({ ...row, follows });

const PAGINATION = 'server/utilities/pagination';
const TOOLS = 'server/tools';

/** What the specification asks of a client. */
export const SPEC = {
  paginates: { level: 'should', page: PAGINATION },
  opaqueCursor: { level: 'must', page: PAGINATION },
  anyPageSize: { level: 'must', page: PAGINATION },
  onlyPresenceCounts: { level: 'must', page: PAGINATION, since: MODERN },
  fetchesAgain: { level: 'should', page: 'server/utilities/caching', since: MODERN },
  validates: { level: 'should', page: TOOLS, since: FIRST_WITH_OUTPUT_SCHEMA },
  disambiguates: { level: 'should', page: TOOLS, since: MODERN },
  honoursDialect: { level: 'must', page: 'basic/index', since: LAST_LEGACY },
  mustKeepToCapabilities: {
    level: 'must',
    page: 'basic/lifecycle',
    since: '2025-06-18',
    until: LAST_LEGACY,
  },
  shouldKeepToCapabilities: { level: 'should', page: 'basic/lifecycle', until: LAST_LEGACY },
  callsAsTask: { level: 'must', page: 'basic/utilities/tasks' },
  mirrorsHeaders: { level: 'must', page: 'basic/transports/streamable-http' },
} satisfies Record<string, Requirement>;
