export type Json = Record<string, any>;
export type Kind = 'tools' | 'prompts' | 'resources' | 'resourceTemplates';
export type Entry = Json & { name: string };
export type Fields = Record<string, string>;

/** `final` marks a failure that another attempt cannot mend. */
export type Failure = Error & {
  status?: number;
  code?: number;
  retryAfterMs?: number;
  final?: boolean;
};

export type Outgoing = {
  method: string;
  headers: Fields;
  body?: string;
  signal: AbortSignal;
  standing?: boolean;
};
export type Incoming = {
  status: number;
  header: (name: string) => string | undefined;
  text: AsyncIterable<string>;
};
/** Arms a time-out and gives the function that disarms it. */
export type Deadline = (expire: () => void) => () => void;
export type Wire = {
  send: (request: Outgoing) => Promise<Incoming>;
  deadline: Deadline;
  dispose?: () => void;
};

export type Session = {
  modern: boolean;
  capabilities: Json;
  request: (
    method: string,
    params: Json,
    options?: { signal?: AbortSignal; headers?: Fields },
  ) => Promise<Json>;
  end: () => Promise<void>;
};
/** After `lost`, changes may have gone unheard. */
export type Listener = { changed: (kind: Kind) => void; lost: () => void };
export type Opener = (
  wire: Wire,
  life: AbortSignal,
  listener: Listener,
  listen: boolean,
) => Promise<Session>;
