import type { JsonObject, Revision, Wire } from '#model';

/** The largest message that a client may send, in bytes. */
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;

/** The way back to the sender of one message. Only HTTP has the optional parts. */
export interface Exchange {
  send(message: JsonObject | JsonObject[]): void;
  /** Breaks off whatever carries this exchange. */
  hangUp(): void;
  header?(name: string): string | undefined;
  refuse?(status: number): void;
  /** Ends the reply in the middle of its stream. */
  drop?(): void;
  /** Ends the session, so that its id gets 404. */
  endSession?(): void;
}

/** What the engine knows of one connection. */
export interface Session {
  wire: Wire;
  revision?: Revision;
  initialized: boolean;
  /** Where unsolicited notifications go, while such a channel is open. */
  channel: Pick<Exchange, 'send'> | undefined;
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
  fail(code: number, message: string, data?: JsonObject): void;
}

export function errorMessage(
  id: RequestId | null,
  code: number,
  message: string,
  data?: JsonObject,
): JsonObject {
  return { jsonrpc: '2.0', id, error: data ? { code, message, data } : { code, message } };
}
