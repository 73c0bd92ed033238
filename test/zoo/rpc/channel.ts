// oxlint-disable-next-line typescript/no-explicit-any -- whatever the server sent
export type Message = Record<string, any>;

/** What a channel tells its session. */
export interface Peer {
  receive(message: Message): void;
  lose(error: Error): void;
  /** A reader for one stream of bytes. */
  lines(onLine: (line: string) => void): { push(chunk: Buffer): void; end(): void };
}

/** One connection on one wire. */
export interface Channel {
  /** Rejects if this message can no longer be answered. Only HTTP reads the headers. */
  send(message: Message, headers: Record<string, string>): Promise<void>;
  /** Opens the stream of notifications, on a wire that has a separate one. */
  listen?(headers: Record<string, string>): Promise<void>;
  close(): Promise<void>;
}

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export class HttpError extends Error {
  constructor(readonly status: number) {
    super(`HTTP ${status}`);
  }
}

export class ConnectionLost extends Error {}
export class SessionExpired extends ConnectionLost {}
