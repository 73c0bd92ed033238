import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { log } from './replay.mjs';
import type { Fields, LogEntry, Outcome, Subject } from './types.mjs';

declare const subject: Subject;

type Item = { server: number; name: unknown; definition: Fields };
/** `start` and `end` are places in the log. */
type Walk = { server: number; items: Item[]; start: number; end: number };

export const callsIn = ({ seen }: Outcome<unknown>): LogEntry[] =>
  seen.filter(({ method }) => method === 'tools/call');

export const entriesOf = ({ value = [] }: Pick<Outcome, 'value'>): Fields[] =>
  Array.isArray(value) ? value : value.entries;

const isFlagged = ({ value }: Outcome): boolean => value !== undefined && 'incomplete' in value;

const count = (method: string, start = 0, end?: number): number =>
  log.slice(start, end).filter((one) => one.method === method).length;

const isFailure = ({ method, reply }: LogEntry): boolean =>
  method.endsWith('/list') && !!reply && !Object.values(reply.result ?? {}).some(Array.isArray);

function itemsOf({ server, method, reply }: LogEntry): Item[] | undefined {
  const items = method === subject.method && reply?.result?.[subject.list];
  if (!Array.isArray(items)) return undefined;
  return (items as Fields[]).map((definition) => ({
    server,
    name: definition?.[subject.identity],
    definition,
  }));
}

/** A host may rename an item, but it keeps the marker in the description. */
const markerOf = (item?: Fields): string | undefined =>
  /\[pw:\w+\]/.exec(String(item?.description))?.[0];

/** For each entry of the client, the served items that it may stand for. */
export function originsOf(entries: Fields[]): Item[][] {
  const served = new Map<unknown, Item[]>();
  for (const item of log.flatMap((one) => itemsOf(one) ?? [])) {
    for (const key of [item.name, markerOf(item.definition) ?? {}]) {
      served.set(key, [...(served.get(key) ?? []), item]);
    }
  }
  return entries.map(
    (entry) => served.get(markerOf(entry) ?? entry[subject.identity] ?? entry.name) ?? [],
  );
}

/** Each run of pages that the client has followed from the first to the last. */
function finishedWalks(): Walk[] {
  const open = new Map<string, Walk>();
  return log.flatMap((one, end) => {
    const { server, params, reply } = one;
    const [items, next] = [itemsOf(one), reply?.result?.nextCursor];
    const before =
      params?.cursor === undefined
        ? { items: [], start: end }
        : open.get(JSON.stringify([server, params.cursor]));
    if (!items || !before || reply?.endless) return [];
    const walk = { server, items: [...before.items, ...items], start: before.start, end };
    open.set(JSON.stringify([server, next]), walk);
    return next === undefined || next === null ? [walk] : [];
  });
}

/** The finished walks of a server that gave these entries: no item is missing, and none is added. */
function walksBehind(entries: Fields[], server = 0, mayAdd = false): Walk[] {
  const own = originsOf(entries).filter((origins) =>
    origins.some((item) => item.server === server),
  );
  const listed = new Set([...own.flat().map(({ name }) => name), ...subject.optional]);
  return finishedWalks().filter((walk) => {
    const texts = new Set(walk.items.map(({ definition }) => JSON.stringify(definition)));
    const isPart = (origins: Item[]): boolean =>
      origins.some(({ definition }) => texts.has(JSON.stringify(definition)));
    const isLatest = !log.slice(walk.end + 1).some((one) => one.server === server && itemsOf(one));
    return (
      walk.server === server &&
      walk.items.every(({ name }) => listed.has(name)) &&
      ((mayAdd && isLatest) || own.every(isPart))
    );
  });
}

/** A client may throw. A host may also lose one of its servers, if it says so. */
export function isIncomplete(listed: Outcome, servers = [0]): boolean {
  const lacking = servers.filter(
    (server) => walksBehind(entriesOf(listed), server, true).length === 0,
  );
  return !listed.error && lacking.length > (isFlagged(listed) ? 1 : 0);
}

/** A failed page or a change under way is a reason to refuse. A neighbour's failure is none to throw. */
export function isRefused(outcome: Outcome): boolean {
  const reasons = outcome.seen.filter(
    (one) => isFailure(one) || one.method === 'notified' || one.reply?.endless,
  );
  return outcome.error
    ? !reasons.some(({ server }) => server === 0)
    : isFlagged(outcome) && reasons.length === 0;
}

/** Only a walk across a change may meet an item twice. */
export function isDuplicated(listed: Outcome): boolean {
  const names = originsOf(entriesOf(listed)).flatMap(([item]) =>
    item ? [JSON.stringify([item.server, item.name])] : [],
  );
  const crossed = walksBehind(entriesOf(listed)).some(
    ({ start, end, items }) => count('changed', start, end) > 0 && items.length === names.length,
  );
  return new Set(names).size < names.length && !crossed;
}

export const hasPhantom = (listed: Outcome): boolean =>
  originsOf(entriesOf(listed)).some((origins) => origins.length === 0);

/** The list is not what one walk gave, or the client was told of a change during that walk. */
export const isMixed = (listed: Outcome): boolean =>
  !listed.error &&
  !isFlagged(listed) &&
  walksBehind(entriesOf(listed)).every(({ start, end }) => count('notified', start, end) > 0);

/** The list is from before the last change, though no page has failed since. `mustKnow`: even if no notification came. */
export function isStale(listed: Outcome, mustKnow = false): boolean {
  const changed = log.findLastIndex(({ method }) => method === 'changed');
  const wasTold = count('notified', changed) > 0;
  const failed = log.slice(changed).some((one) => isFailure(one) || one.reply?.endless);
  if (changed < 0 || failed || !(wasTold || mustKnow)) return false;
  const isNew = ({ start, end }: Walk): boolean => (wasTold ? start : end) > changed;
  return !!listed.error || !walksBehind(entriesOf(listed)).some(isNew);
}

/** Asks again for up to two seconds, while the client may still be taking in a change. */
export async function settle(list: () => Promise<Outcome>, mustKnow = false): Promise<Outcome> {
  let listed = await list();
  for (let polls = 0; polls < 40 && isStale(listed, mustKnow); polls++)
    listed = await sleep(50).then(list);
  return listed;
}

let hadList = false;

/** Nothing is a fair thing to show before the first list, and once the server has hung up. */
export function isPartial(entries: Fields[]): boolean {
  const isGone = log.some(({ reply }) =>
    reply?.effects?.some(([name]) => name === 'hangUp' || name === 'endSession'),
  );
  const own = originsOf(entries).filter((origins) => origins.some(({ server }) => server === 0));
  if (own.length === 0 && (!hadList || isGone)) return false;
  hadList = true;
  return walksBehind(entries).length === 0;
}

export function hasAlteredSchema(listed: Outcome): boolean {
  const entries = JSON.parse(JSON.stringify(entriesOf(listed))) as Fields[];
  const isKept = (entry: Fields, { definition }: Item): boolean =>
    ['inputSchema', 'outputSchema'].every(
      (field) => !entry[field] || isDeepStrictEqual(entry[field], definition[field]),
    );
  return originsOf(entries).some(
    (origins, at) => origins[0] && !origins.some((item) => isKept(entries[at] as Fields, item)),
  );
}

/** The client's entry for an item of a server. */
export function entryFor(listed: Outcome, name: string, server = 0): Fields | undefined {
  const origins = originsOf(entriesOf(listed));
  return entriesOf(listed).find((_, at) =>
    origins[at]?.some((item) => item.name === name && item.server === server),
  );
}

/** The tool has had several schemas. Whether the client listed it with one of these, and has read no page since. */
export function isListedWith(listed: Outcome, entry: Fields, schemas: unknown[]): boolean {
  const [origins = []] = originsOf([entry]);
  const walked = walksBehind(entriesOf(listed))
    .at(-1)
    ?.items.filter(({ name }) => name === origins[0]?.name);
  const held = markerOf(entry) ? origins : (walked ?? origins);
  const isMeant = ({ definition }: Item): boolean =>
    schemas.some((schema) => isDeepStrictEqual(schema, definition.outputSchema));
  return held.every(isMeant) && count(subject.method, listed.end) === 0;
}

export const sentUnknownCursor = (): boolean =>
  log.some(
    ({ method, params, reply }) =>
      method === subject.method && params?.cursor !== undefined && !reply,
  );

const walksSinceNotified = (): number =>
  log
    .slice(log.findIndex(({ method }) => method === 'notified'))
    .filter(({ method, params }) => method === subject.method && params?.cursor === undefined)
    .length;

/** The walks so far, less those that go on afterwards: a client may also reload on a timer. */
export async function walksFromBurst(): Promise<number> {
  const soFar = walksSinceNotified();
  await sleep(1500);
  return soFar - (walksSinceNotified() - soFar);
}

/** Whether the client accepts the result that it rejected, once that has this content. */
export async function acceptsWith(
  content: unknown,
  called: Outcome,
  call: () => Promise<Outcome>,
): Promise<boolean> {
  Object.assign(callsIn(called).at(-1)?.reply?.result ?? {}, { structuredContent: content });
  return !(await call()).error;
}
