// The tools that an application hands to an Agent.
import { randomUUID } from 'node:crypto';
import { withVersion } from './version.mjs';

process.env.MASTRA_TELEMETRY_DISABLED = '1';
const { MCPClient } = await import('@mastra/mcp');

/** @type {import('pagewalk').ClientUnderTest} */
export default {
  name: `${withVersion('@mastra/mcp')} (listToolsWithErrors, execute)`,
  neighbours: 1,
  async connect(server, neighbours) {
    const urls = await Promise.all([server, ...neighbours].map((one) => one.url()));
    const servers = urls.map((url, index) => [`s${index}`, { url: new URL(url) }]);
    const client = new MCPClient({ id: randomUUID(), servers: Object.fromEntries(servers) });
    let tools = {};
    return {
      async list() {
        // listTools() is this call without `errors`: there a failed server shows only in the log.
        const listed = await client.listToolsWithErrors();
        tools = listed.tools;
        const entries = Object.entries(tools).map(([name, { description }]) => ({
          name,
          description,
        }));
        return Object.keys(listed.errors).length > 0 ? { entries, incomplete: true } : entries;
      },
      async call(name, args) {
        if (!Object.hasOwn(tools, name)) throw new Error(`no tool is named ${name}`);
        const result = await tools[name].execute(args, {});
        // Mastra's own validation returns its rejection.
        if (result?.error === true && result.validationErrors) throw new Error(result.message);
        return result;
      },
      close: () => client.disconnect(),
    };
  },
};
