import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListToolsResultSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';

/** A small host with the bugs that real ones have. host.baseline.json lists them. */
export class Host {
  private readonly client = new Client({ name: 'my host', version: '1.0.0' });

  attach(transport: Transport): Promise<void> {
    return this.client.connect(transport);
  }

  async tools(): Promise<Tool[]> {
    const tools = new Map<string, Tool>();
    let cursor: string | undefined;
    for (let pages = 0; pages < 2000; pages++) {
      const request = { method: 'tools/list', params: { cursor } } as const;
      const page = await this.client.request(request, ListToolsResultSchema);
      for (const tool of page.tools) tools.set(tool.name, tool);
      cursor = page.nextCursor;
      if (!cursor) return [...tools.values()];
    }
    throw new Error('too many pages');
  }

  run(name: string, args: Record<string, unknown>): Promise<unknown> {
    return this.client.callTool({ name, arguments: args });
  }

  detach(): Promise<void> {
    return this.client.close();
  }
}
