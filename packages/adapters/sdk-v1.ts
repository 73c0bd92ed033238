import {
  LISTS,
  LIST_KINDS,
  type ClientUnderTest,
  type Connection,
  type Endpoint,
  type Entry,
  type ListKind,
} from '#model';
import type { Sdk } from './load-sdk.js';
import {
  LIST_METHODS,
  checkSdkOptions,
  connectOver,
  newClient,
  sdkName,
  type SdkOptions,
} from './sdk-connection.js';

/** Restarts included. Above the largest catalog of the corpus, below the request budget. */
const MAX_REQUESTS = 2000;
const MAX_RESTARTS = 20;
const LATE_NOTIFICATION_MS = 10;

type ListResult = Record<ListKind, Entry[]> & { nextCursor?: string };

const NOTHING: ListResult = { tools: [], prompts: [], resources: [], resourceTemplates: [] };

interface Pages {
  fetch(cursor: string | undefined): Promise<ListResult>;
  /** How many changes have been announced so far. */
  changes(): number;
  awaitLateChanges(): Promise<void>;
}

/** The loop that SDK v1 leaves to its user, without a fault that could be taken for the SDK's. */
async function walk(kind: ListKind, pages: Pages): Promise<Entry[]> {
  let requests = 0;
  for (let restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
    const changes = pages.changes();
    const entries: Entry[] = [];
    const seen = new Set<string | undefined>();
    let cursor: string | undefined;
    do {
      if (++requests > MAX_REQUESTS) throw new Error(`the ${kind} list does not end`);
      const page = await pages.fetch(cursor);
      for (const entry of page[kind]) {
        seen.add(entry[LISTS[kind].identity]);
        entries.push(entry);
      }
      cursor = page.nextCursor;
    } while (cursor !== undefined && seen.size === entries.length && pages.changes() === changes);
    await pages.awaitLateChanges();
    if (pages.changes() !== changes) continue;
    if (seen.size < entries.length) throw new Error(`the ${kind} list has an item twice`);
    return entries;
  }
  throw new Error(`the ${kind} list keeps changing`);
}

async function connect(sdk: Sdk, options: SdkOptions, server: Endpoint): Promise<Connection> {
  const { awaitLateNotifications, capabilityOf, meansNoSuchList, onListChanged } =
    await import('#registry');
  // With `listChanged` the application keeps its lists, and the SDK hands it each new one.
  const kept = new Map<ListKind, Entry[]>();
  const handedOver = options.listChanged ? (['tools', 'prompts', 'resources'] as const) : [];
  const handlers = handedOver.map((kind) => {
    const onChanged = (_error: unknown, entries: Entry[] | null): unknown =>
      entries ? kept.set(kind, entries) : kept.delete(kind);
    return [kind, { onChanged }];
  });
  const listChanged = options.listChanged && { listChanged: Object.fromEntries(handlers) };
  const client = newClient(sdk, 'legacy', { ...listChanged });
  await connectOver(sdk, client, server, options.wire);

  const changes = { tools: 0, prompts: 0, resources: 0, resourceTemplates: 0 };
  if (client.transport) onListChanged(client.transport, (kind) => changes[kind]++);
  const page = (kind: ListKind, cursor?: string): Promise<ListResult> =>
    client[LIST_METHODS[kind]](cursor === undefined ? undefined : { cursor });

  async function load(kind: ListKind): Promise<Entry[]> {
    const capability = capabilityOf(client, kind);
    if (!capability) return [];
    // Should this walk fail, keeping the old list would be this loop's choice and not the SDK's.
    kept.delete(kind);
    const entries = await walk(kind, {
      fetch: (cursor) =>
        page(kind, cursor).catch((error: unknown) => {
          if (cursor === undefined && meansNoSuchList(kind, error)) return NOTHING;
          throw error;
        }),
      changes: () => changes[kind],
      awaitLateChanges: () => awaitLateNotifications(client, LATE_NOTIFICATION_MS),
    });
    if (capability.listChanged && handedOver.some((name) => name === kind)) kept.set(kind, entries);
    return entries;
  }

  // One walk of a list at a time, so that an older one cannot overtake a newer one.
  const latest = new Map<ListKind, Promise<unknown>>();
  function reload(kind: ListKind): Promise<Entry[]> {
    const entries = Promise.allSettled([latest.get(kind)]).then(() => load(kind));
    latest.set(kind, entries);
    return entries;
  }

  return {
    list: async (kind) => kept.get(kind) ?? reload(kind),
    refresh: reload,
    page,
    call: (name, args) => client.callTool({ name, arguments: args }),
    close: () => client.close(),
  };
}

/** SDK v1 under a correct pagination loop, so that every finding is the SDK's own. */
export function sdkV1Client(sdk: Sdk, options: SdkOptions = {}): ClientUnderTest {
  checkSdkOptions(sdk, options, 'v1');
  return {
    name: sdkName(sdk, options),
    lists: [...LIST_KINDS],
    connect: (server) => connect(sdk, options, server),
  };
}
