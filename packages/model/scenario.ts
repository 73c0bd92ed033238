import * as v from 'valibot';
import { UsageError, messageOf } from './errors.js';
import { isObject, jsonCopy } from './json.js';
import { LIST_KINDS, type ListKind } from './protocol.js';
import {
  FORMAT_VERSION,
  changeSchema,
  scenarioSchema,
  type Change,
  type Listing,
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
  for (const key of ['faults', 'changes'] as const) {
    for (const [index, { list = 'tools', at }] of (script[key] ?? []).entries()) {
      if (!script[list]) return `${key}[${index}]: ${lacks(list)}`;
      const reaches = ({ list: other, listing }: PlacedListing): boolean =>
        other === list &&
        (listing.endless === true || at.page <= Math.max(1, listing.pages.length));
      if (!listings.some(reaches))
        return `${key}[${index}].at.page: no version of the list has a page ${at.page}`;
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
