/** What can be observed of a client, beyond the messages that it sends. */
export interface Observable {
  /** It can be made to list, reload and call. Without this it only connects, and does as it likes. */
  steps: boolean;
  /** `list` gives the entries that it holds. */
  entries: boolean;
  /** When it tells its user of a failure, the adapter throws. */
  refusals: boolean;
  /** It can report one failed server while it lists the others. */
  failedServers: boolean;
  /** `call` shows whether it accepted a result. */
  results: boolean;
}

export const FULLY_OBSERVABLE: Observable = {
  steps: true,
  entries: true,
  refusals: true,
  failedServers: true,
  results: true,
};

/** A client that no adapter watches. */
export const WIRE_ONLY: Observable = {
  steps: false,
  entries: false,
  refusals: false,
  failedServers: false,
  results: false,
};

export function unobservedOf(observable: Observable): (keyof Observable)[] {
  return (Object.keys(observable) as (keyof Observable)[]).filter((what) => !observable[what]);
}

/** An adapter's `call` resolves to this if it cannot tell whether the client accepted the result. */
export const UNKNOWN_OUTCOME = Symbol.for('pagewalk.unknown-outcome');
