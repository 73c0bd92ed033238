// The v1 SDK as a worker, over HTTP.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

let client;
const operations = {
  hello: () => ({ name: 'sdk as a worker', ops: ['call'] }),
  async connect({ url }) {
    client = new Client({ name: 'worker', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  },
  async list() {
    const tools = [];
    let cursor;
    do {
      const page = await client.listTools({ cursor });
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor !== undefined);
    return tools;
  },
  call: ({ name, args }) => client.callTool({ name, arguments: args }),
  close: () => client.close(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  try {
    console.log(JSON.stringify({ id: request.id, value: await operations[request.op](request) }));
  } catch (error) {
    console.log(JSON.stringify({ id: request.id, error: error.message }));
  }
}
