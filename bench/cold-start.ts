import { execa } from 'execa';
import { cheaper, compare, wallMs, type Row } from './measure.js';

const CLIENT = `
let id = 0, answer;
transport.onmessage = (reply) => answer(reply.result);
const ask = (method, params) => new Promise((resolve) => { answer = resolve; transport.send({ jsonrpc: '2.0', id: id++, method, params }); });
await transport.start();
await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bare', version: '1' } });
const { tools } = await ask('tools/list', {});
await ask('tools/call', { name: tools[0].name });
`;

const OURS = `
const { fakeServer } = await import('pagewalk');
const transport = fakeServer({ tools: { pages: [{ items: ['a'] }] } }).transport();`;

const THEIRS = `
const [{ Server }, { InMemoryTransport }, types] = await Promise.all(
  ['server/index', 'inMemory', 'types'].map((file) => import('@modelcontextprotocol/sdk/' + file + '.js')));
const server = new Server({ name: 'fixture', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(types.ListToolsRequestSchema, () => ({ tools: [{ name: 'a', inputSchema: { type: 'object' } }] }));
server.setRequestHandler(types.CallToolRequestSchema, () => ({ content: [] }));
const [transport, serverEnd] = InMemoryTransport.createLinkedPair();
await server.connect(serverEnd);`;

/** A new process that imports a server and serves one case, Node's own start included. */
export async function coldStart(): Promise<Row[]> {
  const run = (server: string) => (): unknown =>
    execa(process.execPath, ['--input-type=module', '-e', `${server}${CLIENT}`]);
  const { ours, theirs } = await compare(
    { ours: run(OURS), theirs: run(THEIRS) },
    { rounds: 15, repeats: 1, clock: wallMs },
  );
  return [cheaper("a new process with one case, against the SDK's Server", ours, theirs, 2)];
}
