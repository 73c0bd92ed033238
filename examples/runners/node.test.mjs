import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { check, failed, fakeServer, paged, renderTerminal } from 'pagewalk';
import { builtInClient } from 'pagewalk/adapters';

await test('follows an empty cursor', async (t) => {
  const fake = fakeServer({ tools: paged(2, { cursors: [''] }) });
  t.after(() => fake.close());
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());

  await client.listTools();
  assert.deepEqual(fake.cursors(), [undefined, '']);
});

await test('loses no tool and no validator', async () => {
  const report = await check(await builtInClient('registry'), { corpus: false, runs: 20 });
  assert.ok(!failed(report), renderTerminal(report));
});
