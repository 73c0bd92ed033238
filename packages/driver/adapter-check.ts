import {
  FULLY_OBSERVABLE,
  LISTS,
  LIST_KINDS,
  UsageError,
  jsonCopy,
  markerIn,
  messageOf,
  type AnswerEvent,
  type ClientUnderTest,
  type Connection,
  type Entry,
  type ListKind,
  type SeenEntry,
} from '#model';

const MAX_NEIGHBOURS = 100;

const kindOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'an array' : typeof value;

/** Checks the shape of an adapter. `source` names it in errors. */
export function checkAdapter(value: unknown, source: string): ClientUnderTest {
  const refuse = (problem: string): never => {
    throw new UsageError(`${source}: ${problem}`);
  };
  if (typeof value !== 'object' || value === null)
    refuse(`expected an adapter, { name, connect }, but got ${kindOf(value)}`);
  const {
    name,
    connect,
    lists,
    neighbours,
    observable = {},
    then,
  } = value as Partial<ClientUnderTest> & {
    then?: unknown;
  };
  if (typeof then === 'function') refuse('the adapter is a promise; await it');
  if (typeof name !== 'string' || name === '')
    refuse('name: expected the name of the client, as a string');
  if (typeof connect !== 'function')
    refuse(`connect: expected a function, but got ${kindOf(connect)}`);
  if (
    lists !== undefined &&
    !(Array.isArray(lists) && lists.length > 0 && lists.every((list) => LIST_KINDS.includes(list)))
  ) {
    refuse(`lists: expected one or more of ${LIST_KINDS.join(', ')}`);
  }
  if (
    neighbours !== undefined &&
    !(Number.isInteger(neighbours) && neighbours >= 0 && neighbours <= MAX_NEIGHBOURS)
  ) {
    refuse(`neighbours: expected a whole number from 0 to ${MAX_NEIGHBOURS}`);
  }
  for (const [what, shows] of Object.entries(observable)) {
    if (!Object.hasOwn(FULLY_OBSERVABLE, what) || typeof shows !== 'boolean')
      refuse(
        `observable.${what}: expected true or false for some of ${Object.keys(FULLY_OBSERVABLE).join(', ')}`,
      );
  }
  return value as ClientUnderTest;
}

export function checkConnection(value: unknown): Connection {
  for (const method of ['list', 'close'] as const) {
    if (typeof (value as Partial<Connection> | undefined)?.[method] !== 'function') {
      throw new UsageError(
        `the adapter's connect must resolve to { list, close }, but ${method} is not a function`,
      );
    }
  }
  return value as Connection;
}

function seenEntry(entry: Partial<Entry> | null, list: ListKind): SeenEntry {
  const { name, description, inputSchema, outputSchema } = entry ?? {};
  const identity = entry?.[LISTS[list].identity] ?? name;
  // An entry without a name is no fault of the adapter's: the client may have made it of a bad page.
  const shown = typeof identity === 'string' ? identity : `(${kindOf(entry)} without a name)`;
  try {
    return {
      name: typeof name === 'string' ? name : shown,
      identity: shown,
      marker: markerIn(description),
      inputSchema: jsonCopy(inputSchema ?? undefined),
      outputSchema: jsonCopy(outputSchema ?? undefined),
    };
  } catch (error) {
    throw new UsageError(
      `the adapter gave a schema for ${shown} that is not JSON: ${messageOf(error)}`,
    );
  }
}

/** A private copy of what `list` or `peek` gave. */
export function readEntries(
  value: unknown,
  list: ListKind,
): Pick<AnswerEvent, 'entries' | 'incomplete'> {
  const { entries, incomplete } = Array.isArray(value)
    ? { entries: value as unknown, incomplete: false }
    : ((value ?? {}) as { entries?: unknown; incomplete?: unknown });
  if (!Array.isArray(entries)) {
    throw new UsageError(
      `the adapter must give its ${list} as an array of { name }, but gave ${kindOf(value)}`,
    );
  }
  const seen = Array.from(entries as Partial<Entry>[], (entry) => seenEntry(entry, list));
  return incomplete === true ? { entries: seen, incomplete } : { entries: seen };
}
