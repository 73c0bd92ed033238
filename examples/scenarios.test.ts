import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { fakeServer, listings, lying, paged } from 'pagewalk';
import { expect, test } from 'vitest';

async function connectTo(fake) {
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());
  return client;
}

async function listAll(client) {
  const names: string[] = [];
  let cursor;
  do {
    const page = await client.listTools({ cursor });
    names.push(...page.tools.map((tool) => tool.name));
    cursor = page.nextCursor;
  } while (cursor !== undefined);
  return names;
}

test('a walk follows every cursor', async () => {
  const fake = fakeServer({
    tools: paged(50, { size: 7, cursors: ['', 'opaque:/+=='] }),
    handlers: lying('tool_1'),
  });
  const client = await connectTo(fake); // over fake.transport(), await fake.url() or await fake.stdio()

  expect(await listAll(client)).toHaveLength(50);
  expect(fake.cursors('tools').slice(0, 3)).toEqual([undefined, '', 'opaque:/+==']);
  await fake.close();
});

test('a plain loop stitches two versions together', async () => {
  const fake = fakeServer({ tools: paged(['a', 'b']) });
  const client = await connectTo(fake);

  const held = fake.hold({ page: 1 });
  const walk = listAll(client);
  await held.reached;
  fake.change(paged(['c', 'd']));
  held.release();
  expect(await walk).toEqual(['a', 'd']); // a version that the server never had
  await fake.close();
});

test('a walk loses nothing, whatever the layout', async () => {
  const losesNothing = fc.asyncProperty(listings(), async (tools) => {
    const fake = fakeServer({ tools });
    const names = await listAll(await connectTo(fake));
    expect(names).toEqual(fake.definitions('tools').map((tool) => tool.name));
    await fake.close();
  });
  await fc.assert(losesNothing, { seed: 1 });
});
