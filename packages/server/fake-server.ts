import type { Readable, Writable } from 'node:stream';
import {
  UsageError,
  jsonCopy,
  parseChange,
  parseScenario,
  type Change,
  type Endpoint,
  type History,
  type Json,
  type JsonObject,
  type ListKind,
  type Scenario,
  type ServerTransport,
  type Transport,
} from '#model';
import { Refunds } from './refunds.js';
import type { HttpWire } from './http-wire.js';
import { memoryWire, serveTransport } from './memory-wire.js';
import { ServerState } from './state.js';
import type { StdioWire } from './stdio-wire.js';
import type { Hold } from './triggers.js';

export interface FakeServer extends Endpoint {
  /** Serves on a transport that you bring, as the SDK's `Server` does. */
  connect(transport: ServerTransport): Promise<void>;
  /** Everything that the server saw and did, in order. */
  readonly history: History;
  /** The cursor of each request for a list, as the client sent it. Default: `tools`. */
  cursors(list?: ListKind): (Json | undefined)[];
  /** The definitions of a list's current version. */
  definitions(list?: ListKind): JsonObject[];
  /** Replaces a list now, and announces it unless `announce` is `false`. */
  change(change: Change): void;
  /** Keeps back the reply to the next request for a page, counted from 1. */
  hold(at: { list?: ListKind; page: number }): Hold;
  /** Ends every connection and frees every port. */
  close(): Promise<void>;
}

/** The engine with its wires. Each wire is loaded only when it is asked for. */
export class WiredServer implements FakeServer {
  private readonly closers: (() => void | Promise<void>)[] = [];
  private http: Promise<HttpWire> | undefined;
  private relays: Promise<StdioWire> | undefined;
  private closed: Promise<void> | undefined;

  constructor(readonly state: ServerState) {}

  get history(): History {
    return this.state.history;
  }

  transport(): Transport {
    this.assertOpen();
    const { transport, hangUp } = memoryWire(this.state);
    this.closers.push(hangUp);
    return transport;
  }

  async url(): Promise<string> {
    this.assertOpen();
    this.http ??= this.own(import('./http-wire.js').then((wire) => wire.httpWire(this.state)));
    return (await this.http).url;
  }

  async stdio(): Promise<{ command: string; args: string[] }> {
    this.assertOpen();
    this.relays ??= this.own(import('./stdio-wire.js').then((wire) => wire.stdioWire(this.state)));
    const { command, args } = await this.relays;
    return { command, args: [...args] };
  }

  async connect(transport: ServerTransport): Promise<void> {
    this.assertOpen();
    this.closers.push(await serveTransport(this.state, transport));
  }

  cursors(list: ListKind = 'tools'): (Json | undefined)[] {
    return this.history.flatMap((event) =>
      event.type === 'request' && event.list === list ? [event.cursor] : [],
    );
  }

  definitions(list: ListKind = 'tools'): JsonObject[] {
    const items = this.state.catalog(list).current.pages.flatMap((page) => page.items);
    return items.map((item) => jsonCopy(item.definition) as JsonObject);
  }

  change(change: Change): void {
    const parsed = parseChange(change);
    this.state.allowFor(parsed.pages.length);
    this.state.change(parsed);
  }

  hold({ list = 'tools', page }: { list?: ListKind; page: number }): Hold {
    if (!Number.isInteger(page) || page < 1) {
      throw new UsageError(`hold: page must be a whole number from 1, not ${page}`);
    }
    return this.state.triggers.hold(this.state.catalog(list).list, page);
  }

  /** Gives the next calls this result, whichever tool they name, until it is `undefined` again. */
  arm(result: JsonObject | undefined): void {
    this.state.spent.set('tools/call', 0);
    this.state.armed = result;
  }

  close(): Promise<void> {
    this.closed ??= (async () => {
      for (const close of this.closers) await close();
    })();
    return this.closed;
  }

  private own<Wire extends { close: () => Promise<void> }>(wire: Promise<Wire>): Promise<Wire> {
    this.closers.push(async () => (await wire).close());
    return wire;
  }

  private assertOpen(): void {
    if (this.closed) throw new UsageError('this fake server is closed');
  }
}

/** A deterministic MCP server that plays a scenario. */
export function fakeServer(scenario: Scenario): FakeServer {
  const state = new ServerState(parseScenario(scenario), [], 0);
  if (state.script.budget === undefined) state.refunds = new Refunds(() => performance.now());
  return new WiredServer(state);
}

/** Serves newline-delimited JSON on two streams, until either side ends the connection. */
export async function serveStreams(
  fake: FakeServer,
  input: Readable,
  output: Writable,
): Promise<void> {
  const { serveLines } = await import('./stream-wire.js');
  return serveLines((fake as WiredServer).state, input, output);
}
