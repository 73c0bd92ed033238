/** What sets one wire apart from another. Code asks for these, never for a wire's name. */
export interface WireTraits {
  /** Messages are written as bytes. They take time, may cross each other, and can be split. */
  carriesBytes: boolean;
  /** Each request has headers, and each reply a status and a body that may be a stream. */
  hasHeaders: boolean;
  /** Notifications travel on a stream that the client opens, so a reply may overtake them. */
  notifiesApart: boolean;
}

export const WIRE_TRAITS = {
  memory: { carriesBytes: false, hasHeaders: false, notifiesApart: false },
  http: { carriesBytes: true, hasHeaders: true, notifiesApart: true },
  stdio: { carriesBytes: true, hasHeaders: false, notifiesApart: false },
  /** HTTP+SSE of 2024-11-05. As on stdio, all that the server says is on one stream. */
  sse: { carriesBytes: true, hasHeaders: false, notifiesApart: false },
} satisfies Record<string, WireTraits>;

export type Wire = keyof typeof WIRE_TRAITS;
export const WIRES = Object.keys(WIRE_TRAITS) as Wire[];

/** The wire of a client that has not chosen one. */
export const DEFAULT_WIRE: Wire = 'memory';
