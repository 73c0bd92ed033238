import type { JsonObject } from '#model';

/** What a link tells of its server. */
export interface Listener {
  message(message: unknown): void;
  /** Counts what arrives. It ends the recording past the limit. */
  received(bytes: number): void;
  /** Ends the recording. The cause is in our own words: a server's may repeat a secret. */
  failed(cause: string): void;
}

/** A connection to the server that is recorded. */
export interface Link {
  /** Rejects with a `Refusal` if the server turns the message down outside JSON-RPC. */
  send(message: JsonObject, revision: string | undefined): Promise<void>;
  close(): Promise<void>;
}

/** The server answered, with a JSON-RPC error or an HTTP status. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code?: number,
  ) {
    super(message);
  }
}
