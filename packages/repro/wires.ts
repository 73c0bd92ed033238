import type { Wire } from '#model';

interface WireCode {
  /** The method of an `Endpoint`, and the function of the program behind it. */
  method: string;
  serve: string;
  description: string;
  /** What a server can do on it, besides sending and hanging up. */
  effects: string[];
  hasHeaders?: true;
  /** A notification travels apart from the replies, and may be overtaken. */
  unordered?: true;
  /** How an SDK connects, and where its two generations export the transport. */
  transport: string;
  imports?: { name: string; v1: string; v2: string };
}

/** The wires that a reproduction can serve. */
type PlayedWire = Exclude<Wire, 'sse'>;

const WIRE_CODE: Record<PlayedWire, WireCode> = {
  memory: {
    method: 'transport',
    serve: 'inMemory',
    description: 'server.transport(), an in-memory transport that fits the SDK',
    effects: [],
    transport: 'server.transport()',
  },
  http: {
    method: 'url',
    serve: 'overHttp',
    description: 'await server.url(), over Streamable HTTP',
    effects: ['refuse', 'drop', 'endSession'],
    hasHeaders: true,
    unordered: true,
    transport: 'new StreamableHTTPClientTransport(new URL(await server.url()))',
    imports: { name: 'StreamableHTTPClientTransport', v1: '/client/streamableHttp.js', v2: '' },
  },
  stdio: {
    method: 'stdio',
    serve: 'overStdio',
    description: 'await server.stdio(), which gives { command, args }',
    effects: [],
    transport: 'new StdioClientTransport(await server.stdio())',
    imports: { name: 'StdioClientTransport', v1: '/client/stdio.js', v2: '/stdio' },
  },
};

export const canServe = (wire: Wire): boolean => wire in WIRE_CODE;

/** Only for a wire that `canServe`. */
export const wireCode = (wire: Wire): WireCode => WIRE_CODE[wire as PlayedWire];
