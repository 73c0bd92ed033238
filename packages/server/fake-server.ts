import type { Readable, Writable } from 'node:stream';
import {
  HANDLER_FIELDS,
  LIST_KINDS,
  UsageError,
  listingsOf,
  parseVersioned,
  pointProblem,
  pointSchema,
  handlersSchema,
  restartSchema,
  unlistedPoint,
  unlistedProblem,
  jsonCopy,
  parseChange,
  parseScenario,
  type Change,
  type Endpoint,
  type History,
  type Json,
  type JsonObject,
  type ListKind,
  type Listing,
  type Point,
  type ReceivedEvent,
  type Restart,
  type ServerTransport,
  type Transport,
} from '#model';
import { Refunds } from './refunds.js';
import { HandlerTable, withoutCode } from './handler-table.js';
import type { FakeServerOptions, Handlers } from './handler-types.js';
import type { HttpWire } from './http-wire.js';
import { memoryWire, serveTransport } from './memory-wire.js';
import { askClient, notifyClients } from './own-messages.js';
import { ServerState } from './state.js';
import type { StdioWire } from './stdio-wire.js';
import type { Hold, RequestHold } from './triggers.js';

export interface ToolCall {
  name: string;
  /** As the client sent them, if it did. */
  arguments: Json | undefined;
}

export interface FakeServer extends Endpoint {
  /** Serves on a transport that you bring, as the SDK's `Server` does. */
  connect(transport: ServerTransport): Promise<void>;
  /** Everything that the server saw and did, in order. */
  readonly history: History;
  /** The cursor of each request for a list, as the client sent it. Default: `tools`. */
  cursors(list?: ListKind): (Json | undefined)[];
  /** The calls of one tool, or of all, in order. */
  calls(name?: string): ToolCall[];
  /** The client's requests and notifications of one method, or of all, in order. */
  requests(method?: string): ReceivedEvent[];
  /** The definitions of a list's current version. */
  definitions(list?: ListKind): JsonObject[];
  /** Replaces a list now, and announces it unless `announce` is `false`. */
  change(change: Change): void;
  /** Keeps back the reply to the next request for a page, counted from 1. */
  hold(at: { list?: ListKind; page: number }): Hold;
  /** Keeps back the reply to the next request for a tool, a prompt, a URI or a method. */
  hold(
    at: { tool: string } | { prompt: string } | { resource: string } | { method: string },
  ): RequestHold;
  /** Puts these handlers in place of those with the same names. */
  use(handlers: Handlers): void;
  /** Goes back to the first handlers, and to the start of each sequence. */
  resetHandlers(): void;
  /** Sends a notification to each client that can get it. Throws if there is none. */
  notify(method: string, params?: object): void;
  /** Asks the client that connected last. It rejects with the client's error, which has a `code`. */
  request(method: string, params?: object): Promise<JsonObject>;
  /** Ends each GET stream of Streamable HTTP, for its client to resume. Needs `framing.resumable`. */
  closeStreams(): void;
  /** Breaks off every connection, and comes back at the same addresses, with these lists. */
  restart(next?: Restart): void;
  /** Ends every connection and frees every port. */
  close(): Promise<void>;
}

/** The engine with its wires. Each wire is loaded only when it is asked for. */
export class WiredServer implements FakeServer {
  private readonly closers: (() => void | Promise<void>)[] = [];
  /** The lists that the test has put in since the start. */
  private readonly later: { list: ListKind; listing: Listing }[] = [];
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
    return (await this.listen()).url;
  }

  async sse(): Promise<string> {
    return (await this.listen()).sseUrl;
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

  calls(name?: string): ToolCall[] {
    return this.history.flatMap((event) =>
      event.type === 'call' && (name ?? event.name) === event.name
        ? [{ name: event.name, arguments: event.arguments }]
        : [],
    );
  }

  requests(method?: string): ReceivedEvent[] {
    return this.history.flatMap((event) =>
      event.type === 'received' && (method ?? event.method) === event.method ? [event] : [],
    );
  }

  definitions(list: ListKind = 'tools'): JsonObject[] {
    const items = this.state.catalog(list).current.pages.flatMap((page) => page.items);
    return items.map((item) => jsonCopy(item.definition) as JsonObject);
  }

  change(change: Change): void {
    const parsed = parseChange(change);
    this.add(parsed.list ?? 'tools', parsed);
    this.state.change(parsed);
  }

  restart(next: Restart = {}): void {
    this.assertOpen();
    const parsed = parseVersioned(restartSchema, next, 'restart');
    for (const list of LIST_KINDS) if (parsed[list]) this.add(list, parsed[list]);
    this.state.restart(parsed);
  }

  use(handlers: Handlers): void {
    const parsed = parseVersioned(handlersSchema, withoutCode(handlers), 'use');
    for (const field of HANDLER_FIELDS) {
      for (const name of Object.keys(parsed[field] ?? {})) {
        const problem = unlistedProblem(this.listings, field, name);
        if (problem) throw new UsageError(`use: ${field}: ${problem}`);
      }
    }
    this.state.handlers.use(parsed, handlers);
  }

  resetHandlers(): void {
    this.state.handlers.reset();
  }

  notify(method: string, params?: object): void {
    notifyClients(this.state, method, params);
  }

  request(method: string, params?: object): Promise<JsonObject> {
    return askClient(this.state, method, params);
  }

  closeStreams(): void {
    if (!this.state.script.framing?.resumable)
      throw new UsageError('closeStreams needs framing.resumable');
    for (const { channel } of this.state.sessions) channel?.closeStream?.();
  }

  hold(at: { list?: ListKind; page: number }): Hold;
  hold(at: Point): RequestHold;
  hold(at: Point): Hold {
    const { list = 'tools', page } = at;
    if (page === undefined) {
      const point = parseVersioned(pointSchema, at, 'hold');
      const problem = pointProblem(point) ?? unlistedPoint(this.listings, point);
      if (problem) throw new UsageError(`hold: ${problem}`);
      return this.state.triggers.holdRequest(point);
    }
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
      for (const pending of this.state.pending) pending.abort('close');
      for (const session of this.state.sessions) this.state.endSession(session);
      for (const close of this.closers) await close();
    })();
    return this.closed;
  }

  private get listings(): { list: ListKind; listing: Listing }[] {
    return [...listingsOf(this.state.script), ...this.later];
  }

  private add(list: ListKind, listing: Listing): void {
    this.later.push({ list, listing });
    this.state.allowFor(listing.pages.length);
  }

  private listen(): Promise<HttpWire> {
    this.assertOpen();
    this.http ??= this.own(import('./http-wire.js').then((wire) => wire.httpWire(this.state)));
    return this.http;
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
export function fakeServer(scenario: FakeServerOptions): FakeServer {
  const script = parseScenario(withoutCode(scenario));
  // What comes from a file plays as it always has.
  const isStored = script.pagewalk !== undefined || script.$schema !== undefined;
  for (const name of isStored ? [] : Object.keys(script.handlers ?? {})) {
    const problem = unlistedProblem(listingsOf(script), 'handlers', name);
    if (problem)
      throw new UsageError(
        `scenario: handlers: ${problem}. For a tool that comes later, call use() then`,
      );
  }
  const state = new ServerState(script, [], 0, undefined, new HandlerTable(script, scenario));
  state.recordsMessages = true;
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
