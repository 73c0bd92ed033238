import { expect, test } from 'vitest';
import { paginator, type FetchPage } from '#adapters';
import { check } from '#kit';
import { LISTS, LIST_KINDS, UsageError, paged, type ListKind } from '#model';
import { fakeServer } from '#server';
import { ids } from './verdicts.js';

const listAll = (kind: ListKind) => async (fetchPage: FetchPage) => {
  const items = new Map();
  let cursor: string | undefined;
  for (let pages = 0; pages < 2000; pages++) {
    const page = await fetchPage(cursor);
    if (!Array.isArray(page[kind])) throw new Error('malformed page');
    for (const item of page[kind]) {
      const identity = item[LISTS[kind].identity];
      if (identity === undefined || items.has(identity)) throw new Error('bad item');
      items.set(identity, item);
    }
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return items.values();
    if (typeof cursor !== 'string') throw new Error('malformed cursor');
  }
  throw new Error('no end');
};

test.each(LIST_KINDS)('a right loop over %s gets no finding', async (list) => {
  const report = await check(paginator(listAll(list), { list }), {
    corpus: list === 'tools',
    runs: 40,
  });
  expect(ids(report)).toEqual([]);
  expect(report.rules['catalog-incomplete']).toBe('pass');
});

test.each([undefined, '2026-07-28'] as const)(
  'is never told of a change (%s)',
  async (revision) => {
    const fake = fakeServer({
      revision,
      tools: paged(2),
      changes: [{ ...paged(3), at: { page: 2 } }],
    });
    const connection = await paginator(listAll('tools')).connect(fake, []);
    expect(await connection.list('tools')).toHaveLength(3);
    expect(fake.history.map(({ type }) => type)).not.toContain('notification');
    await fake.close();
  },
);

test('an error reply keeps its code, so that a loop can restart', async () => {
  const fake = fakeServer({ tools: paged(2) });
  const connection = await paginator(async (fetchPage) => (await fetchPage('?')).tools).connect(
    fake,
    [],
  );
  await expect(connection.list('tools')).rejects.toMatchObject({ code: -32602 });
  await fake.close();
});

test('wrong usage is named', async () => {
  expect(() => paginator([] as never)).toThrow(UsageError);
  expect(() => paginator(listAll('tools'), { list: 'tool' as never })).toThrow('choose from');
  await expect(check(paginator((fetchPage) => fetchPage() as never))).rejects.toThrow(
    'must resolve to the items',
  );
});
