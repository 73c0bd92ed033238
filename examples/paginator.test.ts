import { check, failed, paginator, renderTerminal, type Entry } from 'pagewalk';
import { expect, test } from 'vitest';

type FetchPage = (cursor?: string) => Promise<{ tools: Entry[]; nextCursor?: string }>;

async function listAll(fetchPage: FetchPage): Promise<Entry[]> {
  const tools = new Map<string, Entry>();
  let cursor: string | undefined;
  for (let pages = 0; pages < 2000; pages++) {
    const page = await fetchPage(cursor);
    if (!Array.isArray(page.tools)) throw new Error('malformed page');
    for (const tool of page.tools) tools.set(tool.name, tool);
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return [...tools.values()];
    if (typeof cursor !== 'string') throw new Error('malformed cursor');
  }
  throw new Error('the list does not end');
}

test('listAll loses nothing', async () => {
  const report = await check(paginator(listAll));
  expect(failed(report), renderTerminal(report)).toBe(false);
});
