// The tool set that an application hands to generateText. This package has no telemetry.
import { createMCPClient } from '@ai-sdk/mcp';
import { withVersion } from './version.mjs';

/** @type {import('pagewalk').ClientUnderTest} */
export default {
  name: `${withVersion('@ai-sdk/mcp')} (tools, execute)`,
  async connect(server) {
    const client = await createMCPClient({ transport: { type: 'http', url: await server.url() } });
    let tools = {};
    return {
      async list() {
        tools = await client.tools();
        // No schemas: the client rewrites the input schema on purpose, and drops the output schema.
        return Object.entries(tools).map(([name, { description }]) => ({ name, description }));
      },
      async call(name, args) {
        if (!Object.hasOwn(tools, name)) throw new Error(`no tool is named ${name}`);
        return tools[name].execute(args, { toolCallId: 'call-1', messages: [] });
      },
      close: () => client.close(),
    };
  },
};
