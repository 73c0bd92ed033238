import {
  LISTS,
  LIST_KINDS,
  isObject,
  type ClientUnderTest,
  type Connection,
  type Endpoint,
  type Entry,
  type JsonObject,
  type ListKind,
  type Transport,
} from '#model';
import type { Sdk, SdkClient } from './load-sdk.js';
import {
  LIST_METHODS,
  checkSdkOptions,
  connectOver,
  newClient,
  sdkName,
  type SdkOptions,
} from './sdk-connection.js';

// The SDK reloads into its own cache, from which `list` reads, so the callback has nothing to do.
const RELOADS = { onChanged: (): void => {} };
const LIST_CHANGED = { listChanged: { tools: RELOADS, prompts: RELOADS, resources: RELOADS } };

/** Counts the SDK's requests for a page after the first, since its errors do not name the page. */
function countLaterPages(client: SdkClient): (kind: ListKind) => number {
  const counts = new Map<unknown, number>();
  const transport = client.transport as unknown as Pick<Transport, 'send'>;
  const send = transport.send.bind(transport);
  transport.send = (...args) => {
    const { method, params } = args[0] as JsonObject;
    if (isObject(params) && params.cursor !== undefined) {
      counts.set(method, (counts.get(method) ?? 0) + 1);
    }
    return send(...args);
  };
  return (kind) => counts.get(LISTS[kind].method) ?? 0;
}

async function connect(sdk: Sdk, options: SdkOptions, server: Endpoint): Promise<Connection> {
  const { meansNoSuchList, rawRequest } = await import('#registry');
  const client = newClient(sdk, options.era, options.listChanged ? LIST_CHANGED : {});
  await connectOver(sdk, client, server, options.wire);
  const laterPages = countLaterPages(client);

  async function list(kind: ListKind, requestOptions?: object): Promise<Entry[]> {
    const before = laterPages(kind);
    try {
      const result = await client[LIST_METHODS[kind]](undefined, requestOptions);
      return (result as Record<ListKind, Entry[]>)[kind];
    } catch (error) {
      if (laterPages(kind) === before && meansNoSuchList(kind, error)) return [];
      throw error;
    }
  }

  return {
    list: (kind) => list(kind),
    refresh: (kind) => list(kind, { cacheMode: 'refresh' }),
    // Without a cursor the list methods walk every page.
    page: (kind, cursor) =>
      cursor === undefined
        ? rawRequest(client, LISTS[kind].method, {})
        : client[LIST_METHODS[kind]]({ cursor }),
    call: (name, args) => client.callTool({ name, arguments: args }),
    close: () => client.close(),
  };
}

/** SDK v2 with its own walk, cache and validators. */
export function sdkV2Client(sdk: Sdk, options: SdkOptions = {}): ClientUnderTest {
  checkSdkOptions(sdk, options, 'v2');
  return {
    name: sdkName(sdk, options),
    lists: [...LIST_KINDS],
    connect: (server) => connect(sdk, options, server),
  };
}
