import type { Json, JsonObject, LogLevel, Revision, Wire } from '#model';

/** The largest message that a client may send, in bytes. */
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;

/** The way back to the sender of one message. Only the HTTP wires have the optional parts. */
export interface Exchange {
  send(message: JsonObject | JsonObject[]): void;
  /** Breaks off whatever carries this exchange. */
  hangUp(): void;
  /** Those of the HTTP request that carried the message. */
  headers?: Record<string, string>;
  /** Only where the protocol asks for headers of its own. */
  header?(name: string): string | undefined;
  refuse?(status: number, headers?: Record<string, string>): void;
  /** Ends the reply in the middle of its stream. */
  drop?(): void;
  /** Ends the stream, and keeps what follows for a client that resumes it. */
  closeStream?(): void;
  /** Ends the session, so that its id gets 404. */
  endSession?(): void;
}

/** What the engine knows of one connection. */
export interface Session {
  wire: Wire;
  revision?: Revision;
  initialized: boolean;
  /** Where unsolicited notifications go, while such a channel is open. */
  channel: Exchange | undefined;
  /** The server's own messages that wait for that channel. */
  backlog?: (() => void)[];
  logLevel?: LogLevel;
  subscriptions: Map<RequestId, { filter: JsonObject; exchange: Exchange }>;
}

export type RequestId = string | number;

/** A well-formed request, with the means to answer it. */
export interface Request {
  id: RequestId;
  method: string;
  params: JsonObject;
  modern: boolean;
  session: Session;
  exchange: Exchange;
  answer(result: JsonObject): void;
  fail(code: number, message: string, data?: Json): void;
}

/** A request whose reply is not sent at once. */
export interface Pending {
  request: Request;
  /** It was answered with `input_required`, and goes on when the client sends it again. */
  resume: { requestState: string; take(retry: Request): void } | undefined;
  /** Gives it up without a reply. */
  abort(
    why: 'cancelled' | 'silence' | 'close' | 'reconnect' | 'http-status',
    reason?: string,
  ): void;
}

export function errorMessage(
  id: RequestId | null,
  code: number,
  message: string,
  data?: Json,
): JsonObject {
  return { jsonrpc: '2.0', id, error: { code, message, ...(data !== undefined && { data }) } };
}
