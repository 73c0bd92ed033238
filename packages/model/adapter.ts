import type { Observable } from './observable.js';
import type { ListKind } from './protocol.js';

/* oxlint-disable typescript/no-explicit-any -- only `any` fits the message types of every SDK */

/** An in-memory transport that fits the `Transport` of SDK v1 and v2. */
export interface Transport {
  start(): Promise<void>;
  send(message: any, options?: any): Promise<void>;
  close(): Promise<void>;
  onmessage?: (message: any) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
}

/** A server-side transport of any SDK release, for `fake.connect`. */
export interface ServerTransport {
  start(): Promise<void>;
  send(message: any, options?: any): Promise<void>;
  close(): Promise<void>;
  onmessage?: ((message: any, extra?: any) => void) | undefined;
  onclose?: (() => void) | undefined;
}

/** One fake server. The adapter takes the wire that its client takes. */
export interface Endpoint {
  /** A new in-memory connection. */
  transport(): Transport;
  /** Streamable HTTP on 127.0.0.1. */
  url(): Promise<string>;
  /** HTTP+SSE, the transport of 2024-11-05, on 127.0.0.1. */
  sse(): Promise<string>;
  /** A command that speaks MCP on its stdin and stdout. */
  stdio(): Promise<{ command: string; args: string[] }>;
}

/** One listed item as the application sees it. Further fields are ignored. */
export interface Entry {
  name: string;
  uri?: string | undefined;
  uriTemplate?: string | undefined;
  description?: string | undefined;
  /** Give a schema only if the client means to keep it unchanged. */
  inputSchema?: unknown;
  outputSchema?: unknown;
}

export interface Connection {
  /** What the application would use now. A throw is a refusal, and so is `incomplete`. */
  list(kind: ListKind): Promise<Entry[] | { entries: Entry[]; incomplete: true }>;
  /** Calls a tool by the name that `list` gave. A throw is a rejection; see `UNKNOWN_OUTCOME`. */
  call?(name: string, args: Record<string, unknown>): Promise<unknown>;
  /** What is visible right now, without waiting. */
  peek?(kind: ListKind): Entry[];
  /** `peek` for a client in another process. It is asked between steps only. */
  peekRemote?(kind: ListKind): Promise<Entry[]>;
  /** An explicit reload. */
  refresh?(kind: ListKind): Promise<unknown>;
  /** Fetches one page by itself. */
  page?(kind: ListKind, cursor?: string): Promise<unknown>;
  close(): Promise<void> | void;
}

/** The default export of an adapter file. */
export interface ClientUnderTest {
  name: string;
  /** The lists that the client reads. Default: `['tools']`. */
  lists?: ListKind[];
  /** For a host or gateway: how many further servers it joins. */
  neighbours?: number;
  /** What the adapter can show of the client. Default: all. A rule that needs more is left out. */
  observable?: Partial<Observable>;
  /** Short for `observable: { failedServers: false }`, which holds for any client that speaks MCP. */
  gateway?: boolean;
  /** Time on top of the time-out for a client that is slow to send its first message. */
  startMs?: number;
  /** Keeps the client off the virtual clock. The kit does so by itself if it sees the need. */
  realTime?: boolean;
  /** Awaited before each case, outside the watchdog: starts again what `stop` ended. */
  prepare?(): Promise<void>;
  connect(server: Endpoint, neighbours: Endpoint[]): Promise<Connection>;
  /**
   * Ends what the adapter keeps between cases, such as a process. It is called after a case that
   * the client did not finish, and at the end of a run. `connect` may follow it.
   */
  stop?(): Promise<void> | void;
}
