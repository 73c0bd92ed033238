import type { ErrorReply, HandlerField, JsonObject, LogLevel, Revision, Scenario } from '#model';

/* oxlint-disable typescript/no-explicit-any -- only `any` lets a handler declare its own arguments */

/** What a handler knows of its request, and what it can do before it replies. */
export interface HandlerContext {
  /** All of the request's `params`, with their `_meta`. */
  params: JsonObject;
  /** Over HTTP, by their names in lower case. */
  headers: Record<string, string>;
  revision: Revision | undefined;
  /** Aborts when the client cancels the request or leaves. No reply is sent after that. */
  signal: AbortSignal;
  /** Waits. It rejects when `signal` aborts. */
  delay: (ms: number) => Promise<void>;
  /** Sent only if the request has a `progressToken`. */
  progress: (progress: number, total?: number, message?: string) => void;
  /** Sent only if the client's log level allows it. From 2026-07-28 a request must name one. */
  log: (level: LogLevel, data: unknown, logger?: string) => void;
  notify: (method: string, params?: object) => void;
  /** Asks the client, from 2026-07-28 by `input_required`. It rejects with the client's error. */
  request: (
    method: 'ping' | 'roots/list' | 'elicitation/create' | 'sampling/createMessage' | (string & {}),
    params?: object,
  ) => Promise<Record<string, any>>;
}

type ResourceContents = { uri?: string; mimeType?: string } & ({ text: string } | { blob: string });

type Content =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource'; resource: ResourceContents }
  | { type: 'resource_link'; uri: string; name: string };

export interface ToolResult {
  /** Default: the JSON text of `structuredContent`. */
  content?: Content[];
  structuredContent?: unknown;
  isError?: boolean;
}

export interface PromptResult {
  description?: string;
  messages: { role: 'user' | 'assistant'; content: Content }[];
}

export type ResourceResult = Uint8Array | ResourceContents | { contents: ResourceContents[] };

/** Any object is sent as given, so that a test can also send what is wrong. */
type Reply<Result> = Result | string | ErrorReply | Record<string, unknown>;

/** If it returns nothing, the server answers as it would without a handler. */
type Compute<Result> = (
  args: any,
  context: HandlerContext,
) => Reply<Result> | void | Promise<Reply<Result> | void>;

/** One reply or function, or one for each request in turn, of which the last repeats. */
type Handler<Result> = Reply<Result> | Compute<Result> | (Reply<Result> | Compute<Result>)[];

export interface Handlers {
  /** By tool name. A function gets the call's arguments. */
  handlers?: Record<string, Handler<ToolResult>> | undefined;
  /** By prompt name. A function gets the prompt's arguments. */
  promptHandlers?: Record<string, Handler<PromptResult>> | undefined;
  /** By URI or template. A function gets `uri` and the template's variables. */
  resourceHandlers?: Record<string, Handler<ResourceResult>> | undefined;
  /** By JSON-RPC method, in place of the server's own answer. A function gets the `params`. */
  methods?: Record<string, Handler<never>> | undefined;
}

/** A scenario whose handlers may also be functions and bytes. */
export interface FakeServerOptions extends Omit<Scenario, HandlerField>, Handlers {}
