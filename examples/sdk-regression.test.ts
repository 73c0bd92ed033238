import { Client } from '@modelcontextprotocol/client';
import { paged } from 'pagewalk';
import { test } from 'pagewalk/vitest';
import { expect } from 'vitest';

// @modelcontextprotocol/client 2.0.0 stops silently after the second page.
test('a repeated cursor leads to every tool and its validator', async ({ fakeServer }) => {
  const fake = fakeServer({ tools: paged(3, { cursors: ['more', 'more'] }) });
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());

  const { tools } = await client.listTools();

  expect(fake).toHaveReceivedCursors([undefined, 'more', 'more']);
  expect(tools).toBeCatalogOf(fake);
  const call = (name: string, args: Record<string, unknown>) =>
    client.callTool({ name, arguments: args });
  await expect(call).toValidateToolsOf(fake);
});
