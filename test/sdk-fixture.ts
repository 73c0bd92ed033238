import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';

export interface FixturePage {
  tools: { name: string; inputSchema: { type: 'object' } }[];
  nextCursor?: string;
}

/** The paginating server that one would write by hand on the SDK. Returns the client's transport. */
export async function sdkFixture(pages: FixturePage[]): Promise<InMemoryTransport> {
  const server = new Server(
    { name: 'pagewalk', version: '1.0.0' },
    { capabilities: { tools: { listChanged: true } } },
  );
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    if (params?.cursor === undefined) return { ...(pages[0] as FixturePage) };
    const before = pages.findIndex((page) => page.nextCursor === params.cursor);
    if (before < 0) throw new McpError(ErrorCode.InvalidParams, 'Invalid cursor');
    return { ...(pages[before + 1] as FixturePage) };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name } }) => {
    if (!pages.some((page) => page.tools.some((tool) => tool.name === name))) {
      throw new McpError(ErrorCode.InvalidParams, 'Unknown tool');
    }
    const structuredContent = { value: 1, tool: name };
    return {
      content: [{ type: 'text', text: JSON.stringify(structuredContent) }],
      structuredContent,
    };
  });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  return clientEnd;
}
