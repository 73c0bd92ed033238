import * as v from 'valibot';
import { unplayableAction } from './actions.js';
import { itemOf } from './definitions.js';
import { UsageError, messageOf } from './errors.js';
import {
  HANDLER_FIELDS,
  HANDLER_LISTS,
  fitsTemplate,
  isErrorReply,
  type HandlerField,
} from './handlers.js';
import { isObject, jsonCopy } from './json.js';
import { LIST_KINDS, type ListKind } from './protocol.js';
import {
  FORMAT_VERSION,
  changeSchema,
  scenarioSchema,
  type Change,
  type Listing,
  type Point,
  type Scenario,
  type ServerScript,
  type Step,
} from './scenario-schema.js';

/** A place in a file as a path expression: `tools.pages[0].next`. */
function placeOf(keys: unknown[]): string {
  const parts = keys.map((key) => {
    const plain = typeof key === 'string' && /^[\w$]+$/.test(key);
    return plain ? `.${key}` : `[${JSON.stringify(key)}]`;
  });
  return parts.join('').replace(/^\./, '') || 'the top level';
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const place = placeOf(issue.path?.map(({ key }) => key) ?? []);
  if (issue.type === 'strict_object' && issue.expected === 'never') return `${place}: unknown key`;
  if (issue.path && issue.input === undefined) return `${place}: missing`;
  return `${place}: ${issue.message.slice(0, 300)}`;
}

/**
 * Checks a scenario, baseline or report against its schema and returns a private JSON copy.
 * `source` names the file or value in errors.
 */
export function parseVersioned<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  source: string,
  newest: number = FORMAT_VERSION,
): v.InferInput<Schema> {
  let copy: unknown;
  try {
    copy = jsonCopy(input);
  } catch (error) {
    throw new UsageError(`${source}: ${messageOf(error)}`);
  }
  if (!isObject(copy)) throw new UsageError(`${source}: expected a JSON object`);
  if (typeof copy.pagewalk === 'number' && copy.pagewalk > newest) {
    throw new UsageError(
      `${source}: pagewalk: format version ${copy.pagewalk} is newer than this release reads ` +
        `(${newest}); upgrade pagewalk`,
    );
  }
  const { issues } = v.safeParse(schema, copy);
  if (issues)
    throw new UsageError(`${source}: ${issues.slice(0, 3).map(describeIssue).join('; ')}`);
  return copy;
}

export interface PlacedListing {
  list: ListKind;
  listing: Listing;
  place: string;
}

/** Every version of every list that a server can show. */
export function listingsOf(script: Scenario): PlacedListing[] {
  const found: PlacedListing[] = [];
  for (const list of LIST_KINDS) {
    if (script[list]) found.push({ list, listing: script[list], place: list });
    for (const [token, view] of Object.entries(script.authorizations ?? {})) {
      const place = placeOf(['authorizations', token, list]);
      if (view[list]) found.push({ list, listing: view[list], place });
    }
  }
  script.changes?.forEach((listing, index) => {
    found.push({ list: listing.list ?? 'tools', listing, place: `changes[${index}]` });
  });
  script.onRequest?.forEach(({ actions }, index) => {
    const restart = actions.find((action) => action.do === 'restart');
    for (const list of LIST_KINDS) {
      if (restart?.[list])
        found.push({ list, listing: restart[list], place: `onRequest[${index}]` });
    }
  });
  script.steps?.forEach((listing, index) => {
    if (listing.do !== 'change') return;
    found.push({ list: listing.list ?? 'tools', listing, place: `steps[${index}]` });
  });
  return found;
}

/** Without steps of its own, a scenario lists each kind and calls the tools. */
export function stepsOf(scenario: Scenario): Step[] {
  if (scenario.steps) return scenario.steps;
  const lists = LIST_KINDS.filter((list) => scenario[list]);
  return lists.flatMap((list): Step[] =>
    list === 'tools' ? [{ do: 'list' }, { do: 'call' }] : [{ do: 'list', list }],
  );
}

/** Why no request can be for this tool, prompt or resource, if that is so. */
export function unlistedProblem(
  listings: Pick<PlacedListing, 'list' | 'listing'>[],
  field: HandlerField,
  name: string,
): string | undefined {
  const lists: ListKind[] = HANDLER_LISTS[field];
  if (lists.length === 0) return undefined;
  const known = new Set<string>();
  for (const { list, listing } of listings.filter((one) => lists.includes(one.list))) {
    if (listing.endless && name.includes('endless_')) return undefined;
    for (const item of listing.pages.flatMap((page) => page.items)) {
      const { identity } = itemOf(list, item, 0);
      if (list === 'resourceTemplates' ? fitsTemplate(identity, name) : identity === name)
        return undefined;
      known.add(identity);
    }
  }
  const some = [...known].slice(0, 10).map((identity) => JSON.stringify(identity));
  const has =
    some.length > 0 ? `; it has ${some.join(', ')}${known.size > 10 ? ' and more' : ''}` : '';
  return `the server lists no ${JSON.stringify(name)} among its ${lists[0]}${has}`;
}

/** Why no request can be at this point, if it names an item. */
export function unlistedPoint(
  listings: Pick<PlacedListing, 'list' | 'listing'>[],
  { tool, prompt, resource }: Point,
): string | undefined {
  if (tool !== undefined) return unlistedProblem(listings, 'handlers', tool);
  if (prompt !== undefined) return unlistedProblem(listings, 'promptHandlers', prompt);
  return resource === undefined
    ? undefined
    : unlistedProblem(listings, 'resourceHandlers', resource);
}

function misnamedHandler(script: ServerScript, listings: PlacedListing[]): string | undefined {
  for (const field of HANDLER_FIELDS) {
    for (const [name, handler] of Object.entries(script[field] ?? {})) {
      // Stored files have plain results for tools that they do not list.
      if (field === 'handlers' && isObject(handler) && !isErrorReply(handler)) continue;
      const problem = unlistedProblem(listings, field, name);
      if (problem) return `${placeOf([field, name])}: ${problem}`;
    }
  }
  return undefined;
}

/** A copy as JSON would drop a function without a sound. */
function refuseFunctions(script: unknown, source: string): void {
  if (!isObject(script)) return;
  for (const field of HANDLER_FIELDS) {
    for (const [name, handler] of Object.entries(script[field] ?? {})) {
      if (![handler as unknown].flat().some((reply) => typeof reply === 'function')) continue;
      throw new UsageError(
        `${source}${placeOf([field, name])}: a function works only in fakeServer(); ` +
          'a scenario that is checked or stored is plain JSON, so give the result itself',
      );
    }
  }
}

/** The first part of a script that could never play, which would otherwise pass without a sound. */
function unplayablePart(script: ServerScript & Pick<Scenario, 'steps'>): string | undefined {
  const lacks = (list: ListKind): string => `the scenario has no ${list} list`;
  const listings = listingsOf(script);
  for (const { list, listing, place } of listings) {
    if (!script[list]) return `${place}: ${lacks(list)}`;
    const early = listing.pages.findIndex((page) => page.next === null);
    if (early >= 0 && (listing.endless || early < listing.pages.length - 1)) {
      return `${place}.pages[${early}].next: null ends the list, so the pages after it are out of reach`;
    }
  }
  const problem = unplayableAction(script) ?? misnamedHandler(script, listings);
  if (problem) return problem;
  for (const [index, { at }] of (script.onRequest ?? []).entries()) {
    const unlisted = unlistedPoint(listings, at);
    if (unlisted) return `onRequest[${index}].at: ${unlisted}`;
  }
  for (const key of ['faults', 'changes', 'onRequest'] as const) {
    for (const [index, trigger] of (script[key] ?? []).entries()) {
      const { list = 'tools', page }: Point = { ...trigger, ...trigger.at };
      if (page === undefined) continue;
      if (!script[list]) return `${key}[${index}]: ${lacks(list)}`;
      const reaches = ({ list: other, listing }: PlacedListing): boolean =>
        other === list && (listing.endless === true || page <= Math.max(1, listing.pages.length));
      if (!listings.some(reaches))
        return `${key}[${index}].at.page: no version of the list has a page ${page}`;
    }
  }
  for (const [index, step] of (script.steps ?? []).entries()) {
    if (step.do === 'wait' || step.do === 'release') continue;
    const list = step.do === 'call' ? 'tools' : (step.list ?? 'tools');
    if (!script[list]) return `steps[${index}]: ${lacks(list)}`;
  }
  return undefined;
}

/** Checks a scenario and returns a private copy. Throws a `UsageError` with the place and cause. */
export function parseScenario(input: unknown, source = 'scenario'): Scenario {
  refuseFunctions(input, `${source}: `);
  if (isObject(input) && Array.isArray(input.neighbours)) {
    input.neighbours.forEach((one, at) => refuseFunctions(one, `${source}: neighbours[${at}].`));
  }
  const scenario = parseVersioned(scenarioSchema, input, source);
  [scenario, ...(scenario.neighbours ?? [])].forEach((script, index) => {
    const problem = unplayablePart(script);
    const within = index === 0 ? '' : `neighbours[${index - 1}].`;
    if (problem) throw new UsageError(`${source}: ${within}${problem}`);
  });
  return scenario;
}

export function parseChange(input: unknown): Change {
  return parseVersioned(changeSchema, input, 'change');
}
