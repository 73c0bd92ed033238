import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { paged } from 'pagewalk';
import { test } from 'pagewalk/vitest';
import { expect } from 'vitest';

test('an empty cursor is not the end of the list', async ({ fakeServer }) => {
  const names = ['catalog.search', 'catalog.lookup', 'catalog.health'];
  const fake = fakeServer({ tools: paged(names, { cursors: ['', 'opaque:/+=='] }) });
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());

  const tools = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor !== undefined); // `while (cursor)` shows one tool and no error

  expect(fake).toHaveReceivedCursors([undefined, '', 'opaque:/+==']);
  expect(tools).toBeCatalogOf(fake);
});
