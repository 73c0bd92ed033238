import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, type AddressInfo, type Server as Listener } from 'node:net';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Link, Message, Server } from './types.mjs';

interface Transport {
  start(): Promise<void>;
  send(message: Message): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: object): void;
  onclose?(): void;
}

/** A transport of the SDK that leads straight to the server. */
export function inMemory(server: Server): Transport {
  const link: Link = {
    send: (message) =>
      setImmediate(() => link.closed || transport.onmessage?.(structuredClone(message))),
    hangUp: () => setImmediate(() => void transport.close()),
  };
  const transport: Transport = {
    start: async () => {},
    async send(message) {
      if (link.closed) throw new Error('Not connected');
      server(JSON.parse(JSON.stringify(message)), link);
    },
    async close() {
      if (link.closed) return;
      link.closed = true;
      transport.onclose?.();
    },
  };
  return transport;
}

/** Writes frames in order, and ends the stream without one. With `split`, each is cut in two, inside a character if possible. */
function writer(output: Writable, split: boolean): (frame?: string) => void {
  let queue = Promise.resolve();
  async function write(frame?: string): Promise<void> {
    if (frame === undefined) return void output.end();
    const bytes = Buffer.from(frame);
    const inside = bytes.findIndex((byte) => (byte & 0xc0) === 0x80);
    const cut = !split ? 0 : inside < 0 ? bytes.length >> 1 : inside;
    if (split && output.writable) await sleep(20, output.write(bytes.subarray(0, cut)));
    if (output.writable) output.write(bytes.subarray(cut));
  }
  return (frame) => void (queue = queue.then(() => write(frame)));
}

async function portOf(listener: Listener): Promise<number> {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return (listener.address() as AddressInfo).port;
}

/** A command that relays its stdin and stdout to the server in this process. */
export async function overStdio(
  server: Server,
  { split = false } = {},
): Promise<{ command: string; args: string[] }> {
  const listener = createServer({ noDelay: true }, (socket) => {
    const write = writer(socket, split);
    const link: Link = {
      send: (message) => write(`${JSON.stringify(message)}\n`),
      hangUp: () => write(),
    };
    socket.on('close', () => (link.closed = true));
    createInterface(socket)
      .on('line', (line) => server(JSON.parse(line), link))
      .on('error', () => {});
  });
  const relay = `process.stdin.pipe(require('node:net').connect(${await portOf(listener)}, '127.0.0.1'))
    .on('close', () => process.stdout.write('', () => process.exit())).pipe(process.stdout)`;
  return { command: process.execPath, args: ['-e', relay] };
}

/** The URL of the server, over Streamable HTTP. */
export async function overHttp(
  server: Server,
  { split = false, sse = false } = {},
): Promise<string> {
  const ended = new Set<unknown>();
  let sessions = 0;
  const listener = createHttpServer({ keepAliveTimeout: 0 }, (request, response) => {
    const { headers } = request;
    const write = writer(response, split);
    const stream = (): unknown =>
      response.headersSent ||
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    const refuse = (status: number): unknown => response.writeHead(status).end();
    function send(message: object): void {
      if (sse || 'method' in message) stream();
      const text = JSON.stringify(message);
      write(response.headersSent ? `event: message\ndata: ${text}\n\n` : text);
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'application/json' });
      if (!('method' in message)) write();
    }
    const link: Link = {
      headers,
      send,
      refuse,
      hangUp: () => response.destroy(),
      drop: () => [stream(), response.end('event: message\ndata: {"jsonrpc":"2.0","result":{')],
      endSession: () => ended.add(headers['mcp-session-id'] ?? ''),
    };
    response.on('close', () => (link.closed = true));
    if (ended.has(headers['mcp-session-id'])) return void refuse(404);
    if (request.method === 'GET' && headers['mcp-session-id']) {
      stream();
      return server({ method: 'notifications/initialized' }, link);
    }
    if (request.method !== 'POST') return void refuse(405);
    void (json(request) as Promise<Message>).then(
      (message) => {
        if (message.method === 'initialize')
          response.setHeader('mcp-session-id', `session-${++sessions}`);
        return message.id === undefined ? refuse(202) : server(message, link);
      },
      () => refuse(400),
    );
  });
  return `http://127.0.0.1:${await portOf(listener)}/mcp`;
}
