import { Client } from '@modelcontextprotocol/client';
import { check, failed, fakeServer, paged, renderTerminal } from 'pagewalk';
import { builtInClient } from 'pagewalk/adapters';

test('follows an empty cursor', async () => {
  const fake = fakeServer({ tools: paged(2, { cursors: [''] }) });
  const client = new Client({ name: 'example', version: '1.0.0' });
  await client.connect(fake.transport());

  await client.listTools();
  await fake.close();
  expect(fake.cursors()).toEqual([undefined, '']);
});

test('loses no tool and no validator', async () => {
  const report = await check(await builtInClient('registry'), { corpus: false, runs: 20 });
  if (failed(report)) throw new Error(renderTerminal(report));
}, 120_000);
