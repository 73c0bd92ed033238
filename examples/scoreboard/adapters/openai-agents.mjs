// The function tools that an Agent builds from its mcpServers on each turn.
import * as agents from '@openai/agents-core';
import { withVersion } from './version.mjs';

agents.setTracingDisabled(true);

/** @type {import('pagewalk').ClientUnderTest} */
export default {
  name: `${withVersion('@openai/agents-core')} (getAllMcpTools, invoke)`,
  neighbours: 1,
  async connect(server, neighbours) {
    const urls = await Promise.all([server, ...neighbours].map((one) => one.url()));
    const mcpServers = urls.map(
      (url, index) => new agents.MCPServerStreamableHttp({ name: `s${index}`, url }),
    );
    const connected = await agents.connectMcpServers(mcpServers, { strict: true });
    let tools = [];
    return {
      async list() {
        // By default a rejection comes back as a sentence for the model; `null` makes it a throw.
        tools = await agents.getAllMcpTools({ mcpServers, errorFunction: null });
        return tools.map(({ name, description }) => ({ name, description }));
      },
      async call(name, args) {
        const tool = tools.find((candidate) => candidate.name === name);
        if (!tool) throw new Error(`no tool is named ${name}`);
        return tool.invoke(new agents.RunContext(), JSON.stringify(args));
      },
      close: () => connected.close(),
    };
  },
};
