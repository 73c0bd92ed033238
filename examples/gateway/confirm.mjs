// Shows the findings on mcp-proxy without pagewalk: node examples/gateway/confirm.mjs [PORT]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const tool = (name, type) => ({
  name,
  inputSchema: { type: 'object' },
  outputSchema: { $id: 'urn:example:result', type: 'object', properties: { value: { type } } },
});

/** Four pages under one cursor, two of them empty. The schemas share an `$id`. */
const PAGES = [
  { tools: [tool('number', 'integer'), tool('text', 'string')], nextCursor: 'more' },
  { tools: [], nextCursor: 'more' },
  { tools: [], nextCursor: 'more' },
  { tools: [tool('last', 'string')] },
];

async function serve() {
  let position = 0;
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    if (method === 'tools/list') position = params?.cursor === undefined ? 0 : position + 1;
    const results = {
      initialize: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'upstream', version: '1' },
      },
      'tools/list': PAGES[position],
      'tools/call': { content: [], structuredContent: { value: 'a string' } },
    };
    if (id !== undefined)
      console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
  }
}

async function connect(port) {
  for (let tries = 0; ; tries++) {
    const client = new Client({ name: 'confirm', version: '1' });
    try {
      await client.connect(
        new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)),
      );
      return client;
    } catch (error) {
      if (tries === 300) throw error;
      await setTimeout(100);
    }
  }
}

async function look(port) {
  const bin = fileURLToPath(
    new URL('node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs', import.meta.url),
  );
  const upstream = [process.execPath, fileURLToPath(import.meta.url), 'serve'];
  const args = [bin, '--host', '127.0.0.1', '--port', port, '--', ...upstream];
  const proxy = spawn(process.execPath, args, { stdio: 'ignore' });
  try {
    const client = await connect(port);
    // Raw requests, so that this client neither walks nor validates.
    const { tools, nextCursor } = await client.request({ method: 'tools/list' });
    console.log(`listed: ${tools.map(({ name }) => name).join(', ')}; next cursor: ${nextCursor}`);
    const call = client.request({ method: 'tools/call', params: { name: 'text', arguments: {} } });
    console.log(
      `a valid result of text: ${await call.then(
        () => 'accepted',
        () => 'rejected',
      )}`,
    );
    await client.close();
  } finally {
    proxy.kill('SIGKILL');
    await once(proxy, 'exit');
  }
}

const [argument = '19876'] = process.argv.slice(2);
await (argument === 'serve' ? serve() : look(argument));
