export type Fields = Record<string, unknown>;
export type Message = { id?: unknown; method: string; params?: Fields };
export type Server = (message: Message, link: Link) => void;

/** The way back to a client. A recorded effect calls the method of its name. */
export interface Link {
  send(message: object): void;
  hangUp(): void;
  closed?: boolean;
  headers?: Fields;
  refuse?(status: number): void;
  drop?(): void;
  endSession?(): void;
}

/** What the engine did on one request. With neither a result nor an error, it sent no answer. */
export interface Reply {
  /** The state of the server in which this holds. Default: all. */
  scene?: number;
  method: string;
  cursor?: unknown;
  name?: string;
  page?: number;
  effects?: [name: string, ...values: unknown[]][];
  result?: Fields;
  error?: Fields;
  nextScene?: number;
  endless?: true;
}

/** A request with its reply, or one of the methods `changed` and `notified`. */
export interface LogEntry extends Message {
  server: number;
  headers?: Fields | undefined;
  reply?: Reply;
}

/** How one operation of the client ended, and what the servers saw meanwhile. */
export interface Outcome<Value = Fields[] | { entries: Fields[]; incomplete: true }> {
  value?: Value;
  error?: string;
  seen: LogEntry[];
  end: number;
}

/** The list that the finding is about. `optional` names the items that a client may leave out. */
export type Subject = { list: string; method: string; identity: string; optional: unknown[] };
