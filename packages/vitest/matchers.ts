// The bare import stays in the declaration file, which needs vitest's types loaded before its own.
import 'vitest';
import { expect } from 'vitest';
import {
  LISTS,
  UsageError,
  jsonCopy,
  jsonEqual,
  markerIn,
  type Entry,
  type Json,
  type ListKind,
} from '#model';
import { safeText } from '#report';
import { WiredServer, type FakeServer } from '#server';
import { VALIDATED, probeTools, type CallTool } from './probe-tools.js';

export interface PagewalkMatchers {
  /** On a fake server: the client sent exactly these cursors. `undefined` is no cursor. */
  toHaveReceivedCursors(cursors: (Json | undefined)[], list?: ListKind): void;
  /** On a fake server: the client called this tool, with these arguments if they are given. */
  toHaveReceivedCall(name: string, args?: unknown): void;
  /** On an array of entries or names: it holds each item of the server's current list, once. */
  toBeCatalogOf(fake: FakeServer, list?: ListKind): void;
  /**
   * On a function `(name, args) => result`: for each tool with an `outputSchema` it resolves on a
   * valid result and throws on an invalid one. Await it.
   */
  toValidateToolsOf(fake: FakeServer): Promise<void>;
}

// The type parameters differ between majors. All have defaults, so leaving them out fits each.
declare module 'vitest' {
  interface Matchers extends PagewalkMatchers {}
  // Before 3.2, vitest has no `Matchers`.
  interface Assertion extends PagewalkMatchers {}
}

interface Outcome {
  pass: boolean;
  message: () => string;
  actual: unknown;
  expected: unknown;
}

// Wrong use throws, because a failed match would pass under `.not`.
function asServer(value: unknown, matcher: string): WiredServer {
  if (value instanceof WiredServer) return value;
  throw new UsageError(`${matcher} needs a server from fakeServer()`);
}

/** Diffs print strings as they are, so controls in a cursor or a name are escaped first. */
const printable = (value: unknown): unknown =>
  typeof value === 'string' ? safeText(value) : value;

const quoted = (value: unknown): string =>
  value === undefined ? 'no cursor' : safeText(JSON.stringify(value));

function few(label: string, names: string[]): string[] {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : '';
  return names.length > 0 ? [`${label} ${names.slice(0, 5).map(quoted).join(', ')}${more}`] : [];
}

function toHaveReceivedCursors(
  received: unknown,
  expected: (Json | undefined)[],
  list: ListKind = 'tools',
): Outcome {
  const actual = asServer(received, 'toHaveReceivedCursors').cursors(list);
  const longer = actual.length > expected.length ? actual : expected;
  const at = longer.findIndex(
    (_, index) =>
      index >= Math.min(actual.length, expected.length) ||
      !jsonEqual(actual[index], expected[index]),
  );
  const { method } = LISTS[list];
  const message = (): string => {
    if (at < 0) return `expected other ${method} cursors than exactly these`;
    const sent = at < actual.length ? `had ${quoted(actual[at])}` : 'never came';
    const wanted = at < expected.length ? quoted(expected[at]) : 'no further request';
    return `${method} request ${at + 1} ${sent}; expected ${wanted}`;
  };
  return {
    pass: at < 0,
    message,
    actual: actual.map(printable),
    expected: expected.map(printable),
  };
}

function toHaveReceivedCall(
  this: { equals(actual: unknown, expected: unknown): boolean },
  received: unknown,
  name: string,
  args?: unknown,
): Outcome {
  const fake = asServer(received, 'toHaveReceivedCall');
  if (typeof name !== 'string') throw new UsageError('toHaveReceivedCall needs the name of a tool');
  const calls = fake.calls(name);
  const pass = calls.some((call) => args === undefined || this.equals(call.arguments ?? {}, args));
  const wanted = `call of ${quoted(name)}${args === undefined ? '' : ' with these arguments'}`;
  const message = (): string => {
    if (pass) return `expected no ${wanted}`;
    if (calls.length > 0) return `expected a ${wanted}, but its ${calls.length} had others`;
    const others = [...new Set(fake.calls().map((call) => call.name))];
    return `expected a ${wanted}, but the client ${few('called only', others)[0] ?? 'called no tool'}`;
  };
  const actual = calls.length > 0 ? calls : fake.calls();
  return {
    pass,
    message,
    actual,
    expected: [{ name, ...(args !== undefined && { arguments: args }) }],
  };
}

/** As in an adapter, an entry gives only the schemas that the client means to keep. */
function hasSchemasOf(item: Entry, entry: Entry): boolean {
  return (['inputSchema', 'outputSchema'] as const).every(
    (field) => entry[field] === undefined || jsonEqual(jsonCopy(entry[field]), item[field] as Json),
  );
}

function toBeCatalogOf(received: unknown, fake: unknown, list: ListKind = 'tools'): Outcome {
  if (!Array.isArray(received)) {
    throw new UsageError('toBeCatalogOf needs an array of entries or names; is an await missing?');
  }
  const field = LISTS[list].identity;
  const served = asServer(fake, 'toBeCatalogOf').definitions(list) as unknown as Entry[];
  const identityOf = (entry: Entry): string => entry[field] ?? entry.name;
  const byIdentity = new Map<string, Entry[]>();
  for (const item of served) {
    byIdentity.set(identityOf(item), [...(byIdentity.get(identityOf(item)) ?? []), item]);
  }
  const byMarker = new Map(served.map((item) => [markerIn(item.description), identityOf(item)]));
  const listed = (received as (Entry | string)[]).map((entry) => {
    if (typeof entry === 'string') return entry;
    const marker = markerIn(entry.description);
    const identity = marker === undefined ? identityOf(entry) : byMarker.get(marker);
    if (identity === undefined) return `${identityOf(entry)} (not of the current list)`;
    const isIntact = byIdentity.get(identity)?.some((item) => hasSchemasOf(item, entry)) ?? true;
    return isIntact ? identity : `${identity} (with another schema)`;
  });

  const wanted = new Set(served.map(identityOf));
  const missing = new Set(wanted);
  const surplus = listed.filter((identity) => !missing.delete(identity));
  const faults = [
    ...few('lacks', [...missing]),
    ...few(
      'repeats',
      surplus.filter((identity) => wanted.has(identity)),
    ),
    ...few(
      'should not have',
      surplus.filter((identity) => !wanted.has(identity)),
    ),
  ];
  return {
    pass: faults.length === 0,
    message: () =>
      `the ${list} list ${faults.join('; it ') || 'should not be complete, but it is'}`,
    actual: listed.toSorted().map(printable),
    expected: [...wanted].sort().map(printable),
  };
}

async function toValidateToolsOf(received: unknown, fake: unknown): Promise<Outcome> {
  if (typeof received !== 'function') {
    throw new UsageError('toValidateToolsOf needs a function (name, args) that calls a tool');
  }
  const outcomes = [
    ...(await probeTools(asServer(fake, 'toValidateToolsOf'), received as CallTool)),
  ];
  const faulty = outcomes.filter(([, outcome]) => outcome !== VALIDATED).map(([tool]) => tool);
  return {
    pass: faulty.length === 0,
    message: () =>
      few('results are not validated for', faulty)[0] ?? 'expected a tool that is not validated',
    actual: outcomes.map(([tool, outcome]) => safeText(`${tool}: ${outcome}`)),
    expected: outcomes.map(([tool]) => safeText(`${tool}: ${VALIDATED}`)),
  };
}

expect.extend({ toHaveReceivedCall, toHaveReceivedCursors, toBeCatalogOf, toValidateToolsOf });
