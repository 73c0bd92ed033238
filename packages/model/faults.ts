import type { CauseOf } from './causes.js';
import type { Needs } from './needs.js';
import { LAST_LEGACY, MODERN } from './protocol.js';

/** What a failed list request means for a client. */
export interface FailureTraits {
  /** Follows "page 2" in a sentence. */
  happened: string;
  /** The cause to name if the client takes it for the end of the list. */
  stopCause: CauseOf<'catalog-incomplete'>;
  /** What it does besides. */
  effects: ('disconnects' | 'leaves-unanswered' | 'expires-cursors')[];
}

export interface FaultTraits {
  /** `null` if the page is sent all the same. */
  failure: FailureTraits | null;
  needs: Needs;
  /** The generators draw evenly from the examples of all faults, so a repeat adds weight. */
  examples: { times?: 'always'; status?: number; watchMs?: number }[];
}

function fails(
  happened: string,
  stopCause: FailureTraits['stopCause'],
  ...effects: FailureTraits['effects']
): FailureTraits {
  return { happened, stopCause, effects };
}

const ALWAYS = { times: 'always' } as const;
/** Short, since many generated cases have one; the corpus watches for longer. */
const BRIEFLY = { watchMs: 60 };

/** Every kind of fault that a scenario can script. The server has the means to play each. */
export const FAULTS = {
  error: { failure: fails('failed', 'failed-page'), needs: {}, examples: [{}, ALWAYS, ALWAYS] },
  malformed: { failure: fails('was malformed', 'malformed-page'), needs: {}, examples: [ALWAYS] },
  'expire-cursors': {
    failure: fails('was refused for an expired cursor', 'expired-cursor', 'expires-cursors'),
    needs: {},
    examples: [{}],
  },
  close: {
    failure: fails('was lost with the connection', 'closed', 'disconnects'),
    needs: {},
    examples: [{}, {}],
  },
  reconnect: {
    failure: fails('was lost with the connection', 'closed', 'disconnects', 'expires-cursors'),
    needs: {},
    examples: [{}],
  },
  silence: {
    failure: fails('got no answer', 'unanswered-page', 'leaves-unanswered'),
    needs: {},
    examples: [BRIEFLY],
  },
  identity: { failure: null, needs: { since: MODERN }, examples: [{}] },
  'http-status': {
    failure: fails('got an HTTP error', 'failed-page'),
    needs: { wire: 'hasHeaders' },
    examples: [{ status: 401 }, { status: 429 }, { status: 503 }],
  },
  'drop-stream': {
    failure: fails('broke off in mid-stream', 'closed', 'disconnects', 'leaves-unanswered'),
    needs: { wire: 'hasHeaders' },
    examples: [BRIEFLY],
  },
  'expire-session': {
    failure: fails('was lost with the session', 'closed', 'disconnects', 'expires-cursors'),
    needs: { wire: 'hasHeaders', until: LAST_LEGACY },
    examples: [{}, {}],
  },
} satisfies Record<string, FaultTraits>;

export type FaultType = keyof typeof FAULTS;
export const FAULT_TYPES = Object.keys(FAULTS) as FaultType[];

/** `unknown-cursor` is no scripted fault: the client sent a cursor that was never issued. */
export type FailureReason = FaultType | 'unknown-cursor';

export function failureTraits(reason: FailureReason): FailureTraits {
  const scripted = reason === 'unknown-cursor' ? null : FAULTS[reason].failure;
  return scripted ?? fails('was refused for its cursor', 'altered-cursor');
}
