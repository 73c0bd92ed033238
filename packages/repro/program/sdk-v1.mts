import type { Fields, Message } from './types.mjs';

type FetchPage = (kind: string, cursor?: unknown) => Promise<Fields>;
type Load = (kind: string) => Promise<Fields[]>;

/** The pagination loop that the SDK leaves to its user. */
export async function listAll(
  fetchPage: FetchPage,
  kind: string,
  cursor?: unknown,
): Promise<Fields[]> {
  const page = await fetchPage(kind, cursor);
  const rest = page.nextCursor === undefined ? [] : await listAll(fetchPage, kind, page.nextCursor);
  return [...(page[kind] as Fields[]), ...rest];
}

/** With `listChanged` the application keeps its lists, and the SDK hands it each new one. */
export const kept = new Map<string, Fields[] | null>();

export const keep = (kind: string): object => ({
  onChanged: (_error: unknown, entries: Fields[] | null) => kept.set(kind, entries),
});

/** `listAll` with care: one walk at a time, which has a bound and starts again if the list changes. */
export function reloader(
  transport: { onmessage(...values: [Message]): void },
  fetchPage: FetchPage,
): Load {
  let changes = 0;
  let latest: Promise<Fields[]> | undefined;
  const onmessage = transport.onmessage.bind(transport);
  transport.onmessage = (...values) => {
    if (values[0].method?.endsWith('/list_changed')) changes++;
    onmessage(...values);
  };
  async function load(kind: string): Promise<Fields[]> {
    const before = changes;
    let pages = 0;
    kept.delete(kind);
    const bounded: FetchPage = (...values) =>
      ++pages > 2000 ? Promise.reject(new Error('the list does not end')) : fetchPage(...values);
    const entries = await listAll(bounded, kind);
    if (changes !== before) return load(kind);
    if (kind !== 'resourceTemplates') kept.set(kind, entries);
    return entries;
  }
  return (kind) => (latest = Promise.allSettled([latest]).then(() => load(kind)));
}
