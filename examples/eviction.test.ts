import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { lying, paged } from 'pagewalk';
import { test } from 'pagewalk/vitest';
import { expect } from 'vitest';

test('sdk 1.30.0 validates only the tools of the last page', async ({ fakeServer }) => {
  const fake = fakeServer({
    tools: paged(['page_one_score', 'page_two_score'], { cursors: ['page-2'] }),
    handlers: lying('page_one_score', 'page_two_score'), // both return { value: 'not-an-integer' }
  });
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());

  const first = await client.listTools();
  const second = await client.listTools({ cursor: first.nextCursor });
  expect([...first.tools, ...second.tools]).toBeCatalogOf(fake); // the names hide the bug

  const call = (name: string) => client.callTool({ name, arguments: {} });
  await expect(call('page_two_score')).rejects.toMatchObject({ code: -32602 });
  const { structuredContent } = await call('page_one_score'); // the bug: this should throw too
  expect(structuredContent).toEqual({ value: 'not-an-integer' });
});
