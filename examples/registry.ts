import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { fakeServer, lying, paged } from 'pagewalk';
import { Registry, ToolCallError } from 'pagewalk/registry';

const server = fakeServer({ tools: paged(3), handlers: lying('tool_1') });
const transport = server.transport();

const client = new Client({ name: 'my-host', version: '1.0.0' });
await client.connect(transport);
const registry = new Registry(client, {
  // New and removed tools are fine; a schema that changes under an old name is not.
  approve: ({ changed }) => !changed.some((tool) => tool.schemaDrift),
});

const tools = await registry.list('tools'); // every page, or an IncompleteCatalogError
console.log(tools.map((tool) => tool.name).join(', '));

try {
  await registry.call('tool_1', { query: 'hello' });
} catch (error) {
  if (!(error instanceof ToolCallError)) throw error;
  console.log(error.reason); // invalid-result
}

server.change(paged(4));
const { added } = await registry.refresh('tools', { signal: AbortSignal.timeout(30_000) });
console.log(`added ${added.join(', ')}`);

await client.close();
await server.close();
