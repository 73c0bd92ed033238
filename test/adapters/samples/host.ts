import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { ClientUnderTest, Endpoint } from 'pagewalk';
import { Registry } from 'pagewalk/registry';

async function join(server: Endpoint) {
  const client = new Client({ name: 'my-host', version: '1.0.0' });
  await client.connect(server.transport());
  return { client, registry: new Registry(client) };
}

export default {
  name: 'my host',
  neighbours: 1,
  async connect(server, neighbours) {
    const joined = await Promise.all([server, ...neighbours].map(join));
    const routes = new Map<string, { registry: Registry; name: string }>();
    return {
      async list() {
        const results = await Promise.allSettled(
          joined.map(async ({ registry }, index) =>
            (await registry.list()).map((tool) => {
              routes.set(`s${index}_${tool.name}`, { registry, name: tool.name });
              return { ...tool, name: `s${index}_${tool.name}` };
            }),
          ),
        );
        const entries = results.flatMap((result) => ('value' in result ? result.value : []));
        const failed = results.some(({ status }) => status === 'rejected');
        return failed ? { entries, incomplete: true } : entries;
      },
      async call(name, args) {
        const route = routes.get(name);
        if (!route) throw new Error(`no tool ${name}`);
        return route.registry.call(route.name, args);
      },
      async close() {
        for (const { client } of joined) await client.close();
      },
    };
  },
} satisfies ClientUnderTest;
