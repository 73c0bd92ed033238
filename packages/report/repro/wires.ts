import type { Wire } from '#model';
import type { Code } from './code.js';
import type { Plot } from './plot.js';

/**
 * Each wire gives `server`, with the one method of an `Endpoint` that the client used, and hands
 * every message to `receive` with a `link` that can `send` and `close`.
 */
interface WireCode {
  imports: string[];
  code(plot: Plot): string;
}

const PLAIN_MEMORY = `const server = {
  transport() {
    const link = { send: (message) => transport.onmessage?.(structuredClone(message)) };
    const transport = {
      start: async () => {},
      send: async (message) => void receive(JSON.parse(JSON.stringify(message)), link),
      close: async () => transport.onclose?.(),
    };
    return transport;
  },
};`;

const QUEUED_MEMORY = `const server = {
  transport() {
    let queue = Promise.resolve();
    // The pause lets the client handle a notification before any later reply.
    const link = {
      send: (...messages) => (queue = queue.then(() => {
        for (const message of messages) transport.onmessage?.(JSON.parse(JSON.stringify(message)));
        if (messages[0].method) return sleep(0);
      })),
      close: () => (queue = queue.then(() => transport.close())),
    };
    const transport = {
      start: async () => {},
      async send(message) {
        if (link.closed) throw new Error('Not connected');
        void receive(JSON.parse(JSON.stringify(message)), link);
      },
      async close() {
        if (link.closed) return;
        link.closed = true;
        transport.onclose?.();
      },
    };
    return transport;
  },
};`;

const memory = ({ changes, faults }: Plot): string =>
  changes.length + faults.length > 0 ? QUEUED_MEMORY : PLAIN_MEMORY;

const stdio = (): string => `// The command that the client starts is a relay to this process.
const RELAY = \`const socket = require('node:net').connect(+process.argv[1], '127.0.0.1');
  process.stdin.pipe(socket).on('close', () => process.stdout.write('', () => process.exit())).pipe(process.stdout)\`;
const listener = createServer({ noDelay: true }, (socket) => {
  const link = {
    send: (...messages) => socket.write(messages.map((one) => \`\${JSON.stringify(one)}\\n\`).join('')),
    close: () => socket.end(),
  };
  createInterface(socket).on('line', (line) => receive(JSON.parse(line), link)).on('error', () => {});
});
await once(listener.listen(0, '127.0.0.1'), 'listening');
const server = {
  stdio: async () => ({ command: process.execPath, args: ['-e', RELAY, \`\${listener.address().port}\`] }),
};`;

function http({ finding, changes, modern }: Plot): string {
  const onGet =
    changes.length > 0 && !modern ? 'listeners.push(link), stream()' : 'link.refuse(405)';
  const asJson =
    finding.scenario.replies === 'sse'
      ? ''
      : `
      if (!messages[0].method) {
        return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(messages[0]));
      }`;
  return `const listener = createServer(async (request, response) => {
  const stream = () => response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const link = {
    headers: request.headers,
    send(...messages) {${asJson}
      if (!response.headersSent) stream();
      for (const message of messages) response.write(\`data: \${JSON.stringify(message)}\\n\\n\`);
      if (!messages[0].method) response.end();
    },
    refuse: (status) => response.writeHead(status).end(),
    close: () => response.destroy(),
  };
  if (request.method === 'GET') return ${onGet};
  if (request.method !== 'POST') return link.refuse(405);
  const message = await json(request);
  if (message.id === undefined) response.writeHead(202).end();
  await receive(message, link);
});
await once(listener.listen(0, '127.0.0.1'), 'listening');
const server = { url: async () => \`http://127.0.0.1:\${listener.address().port}/mcp\` };`;
}

const ONCE = "import { once } from 'node:events';";

const WIRES: Record<Wire, WireCode> = {
  memory: { imports: [], code: memory },
  stdio: {
    imports: [
      ONCE,
      "import { createServer } from 'node:net';",
      "import { createInterface } from 'node:readline';",
    ],
    code: stdio,
  },
  http: {
    imports: [
      ONCE,
      "import { createServer } from 'node:http';",
      "import { json } from 'node:stream/consumers';",
    ],
    code: http,
  },
};

export const wireImports = ({ wire }: Plot): Code => WIRES[wire].imports;
export const wireCode = (plot: Plot): Code => WIRES[plot.wire].code(plot);
