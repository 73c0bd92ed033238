import {
  LAST_LEGACY,
  LISTS,
  LIST_KINDS,
  META,
  MODERN,
  UsageError,
  type ClientUnderTest,
  type Entry,
  type ListKind,
  type Transport,
} from '#model';

/** A raw list result. It holds the one list that was asked for, and whatever else was sent. */
// oxlint-disable-next-line typescript/no-explicit-any -- it must fit the user's own item type
export type RawPage = Record<ListKind, any[]> & { nextCursor?: string };

export type FetchPage<Page = RawPage> = (cursor?: string) => Promise<Page>;

export type ListAll<Page = RawPage> = (
  fetchPage: FetchPage<Page>,
) => PromiseLike<Iterable<Entry>> | AsyncIterable<Entry>;

export interface PaginatorOptions {
  /** Default: `tools`. */
  list?: ListKind;
  /** For reports. Default: `paginator`. */
  name?: string;
}

type Request = (method: string, params: object) => Promise<unknown>;

interface Reply {
  id?: number;
  result?: unknown;
  error?: { code: number; message: string };
}

async function requestsOver(transport: Transport): Promise<Request> {
  const pending = new Map<
    unknown,
    { resolve(result: unknown): void; reject(error: unknown): void }
  >();
  let lastId = 0;
  transport.onmessage = ({ id, result, error }: Reply) => {
    if (error) pending.get(id)?.reject(Object.assign(new Error(error.message), error));
    else pending.get(id)?.resolve(result);
    pending.delete(id);
  };
  transport.onclose = () => {
    for (const request of pending.values()) request.reject(new Error('Connection closed'));
  };
  await transport.start();
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      pending.set(id, { resolve, reject });
      transport.send({ jsonrpc: '2.0', id, method, params }).catch(reject);
    });
}

/**
 * Opens the conversation and gives the parameters that each request then needs. A bare loop cannot
 * hear notifications, so this sends neither `notifications/initialized` nor `subscriptions/listen`.
 */
async function open(request: Request): Promise<object> {
  try {
    const clientInfo = { name: 'pagewalk', version: '1' };
    await request('initialize', { protocolVersion: LAST_LEGACY, capabilities: {}, clientInfo });
    return {};
  } catch {
    const params = { _meta: { [META.protocolVersion]: MODERN, [META.clientCapabilities]: {} } };
    await request('server/discover', params);
    return params;
  }
}

async function collect(output: ReturnType<ListAll>): Promise<Entry[]> {
  const items = await output;
  if (
    typeof items !== 'object' ||
    !items ||
    !(Symbol.iterator in items || Symbol.asyncIterator in items)
  ) {
    throw new UsageError('paginator: the function must resolve to the items, or yield them');
  }
  const entries: Entry[] = [];
  for await (const item of items) entries.push(item);
  return entries;
}

/** Makes a client of a bare pagination loop: a function that resolves to the items or yields them. */
export function paginator<Page = RawPage>(
  listAll: ListAll<Page>,
  { list = 'tools', name = 'paginator' }: PaginatorOptions = {},
): ClientUnderTest {
  if (typeof listAll !== 'function') {
    throw new UsageError('paginator: expected a function, as in (fetchPage) => listAll(fetchPage)');
  }
  if (!LIST_KINDS.includes(list)) {
    throw new UsageError(`paginator: no list "${list}"; choose from ${LIST_KINDS.join(', ')}`);
  }
  return {
    name,
    lists: [list],
    async connect(server) {
      const transport = server.transport();
      const request = await requestsOver(transport);
      const params = await open(request);
      const fetchPage: FetchPage<Page> = (cursor) =>
        request(
          LISTS[list].method,
          cursor === undefined ? params : { ...params, cursor },
        ) as Promise<Page>;
      return { list: async () => collect(listAll(fetchPage)), close: () => transport.close() };
    },
  };
}
