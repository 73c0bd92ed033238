// The tools that an application hands to createAgent.
import { MCPAdapter } from '@langchain/mcp-adapters';
import { withVersion } from './version.mjs';

// Any one of these switches tracing on.
for (const name of ['TRACING', 'TRACING_V2']) {
  delete process.env[`LANGSMITH_${name}`];
  delete process.env[`LANGCHAIN_${name}`];
}

/** @type {import('pagewalk').ClientUnderTest} */
export default {
  name: `${withVersion('@langchain/mcp-adapters')} (listTools, invoke)`,
  neighbours: 1,
  async connect(server, neighbours) {
    const urls = await Promise.all([server, ...neighbours].map((one) => one.url()));
    const servers = urls.map((url, index) => [`s${index}`, { transport: 'http', url }]);
    const adapter = new MCPAdapter({ servers: Object.fromEntries(servers) });
    let tools = [];
    return {
      async list() {
        tools = await adapter.listTools();
        return tools.map(({ name, description }) => ({ name, description }));
      },
      async call(name, args) {
        const tool = tools.find((candidate) => candidate.name === name);
        if (!tool) throw new Error(`no tool is named ${name}`);
        return tool.invoke(args);
      },
      refresh: async () => (tools = await adapter.listTools([], { cacheMode: 'refresh' })),
      close: () => adapter.close(),
    };
  },
};
