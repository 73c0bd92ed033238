import type { Revision } from './protocol.js';
import { WIRE_TRAITS, type Wire, type WireTraits } from './wires.js';

/** What a client must be for a case or a fault to mean anything. */
export interface Needs {
  since?: Revision;
  until?: Revision;
  wire?: keyof WireTraits;
  neighbours?: true;
  /** Its waits are too long to be real ones. */
  virtualClock?: true;
}

/** What a client lacks of these needs, if anything. What is not known rules nothing out. */
export function unmetNeed(
  needs: Needs,
  client: { revision?: Revision | undefined; wire?: Wire | undefined },
): 'revision' | 'wire' | undefined {
  const { revision, wire } = client;
  if (revision && (revision < (needs.since ?? revision) || revision > (needs.until ?? revision))) {
    return 'revision';
  }
  return wire && needs.wire && !WIRE_TRAITS[wire][needs.wire] ? 'wire' : undefined;
}
