import type { Item, LaidOutPage } from './definitions.js';
import type { FailureReason } from './faults.js';
import type { Json, JsonObject } from './json.js';
import type { Observable } from './observable.js';
import type { ListKind, Revision } from './protocol.js';
import type { ProbeKind } from './scenario-schema.js';
import type { Wire } from './wires.js';

/** Everything that happened in one case, in order. Servers are numbered from 0. */
export type History = HistoryEvent[];
export type HistoryEvent = ServerEvent | DriverEvent;

export type ServerEvent =
  | VersionEvent
  | RequestEvent
  | PageEvent
  | FailureEvent
  | NotificationEvent
  | CallEvent
  | ReceivedEvent
  | SentEvent
  | AnsweredEvent
  /** The client withdrew a request that was still in flight. */
  | { type: 'cancelled'; server: number; id: string | number; method: string; reason?: string }
  /** The server ended every connection. The versions that it came back with follow. */
  | { type: 'restarted'; server: number }
  /** `implied`: the client sent a request of an older revision without any handshake. */
  | { type: 'handshake'; server: number; revision: Revision; wire: Wire; implied?: true }
  | { type: 'identity-changed'; server: number }
  /** A request for a list that the scenario lacks. `declared`: its capability is there. */
  | { type: 'unserved'; server: number; list: ListKind; declared: boolean }
  | { type: 'over-budget'; server: number; list: ListKind; method: string; budget: number };

interface OnList {
  server: number;
  list: ListKind;
}

/** A whole version of one list, numbered from 0. */
export interface VersionEvent extends OnList {
  type: 'version';
  version: number;
  pages: LaidOutPage[];
  endless: boolean;
  /** What becomes of the cursors of earlier versions. */
  cursors: 'live' | 'snapshot' | 'expire';
  /** It is what one authorisation sees, and never the current version. */
  view?: true;
}

/** A list request arrived. Its `page` or `failure` has the same `request` number. */
export interface RequestEvent extends OnList {
  type: 'request';
  request: number;
  cursor: Json | undefined;
}

/** A page was sent. `index` counts from 0. */
export interface PageEvent extends OnList {
  type: 'page';
  request: number;
  version: number;
  index: number;
  items: Item[];
  next: Json | undefined;
  ttlMs: number;
}

export interface FailureEvent extends OnList {
  type: 'failure';
  request: number;
  reason: FailureReason;
  /** The JSON-RPC code, if the script gave one. */
  code?: number;
}

/** `list_changed` went out on a channel that the client had open. */
export interface NotificationEvent extends OnList {
  type: 'notification';
  version: number;
  count: number;
  /** Whether it reaches the client before any later reply. */
  ordered: boolean;
  /** Whether the server had declared `listChanged`. */
  declared: boolean;
}

export interface CallEvent {
  type: 'call';
  server: number;
  name: string;
  arguments: Json | undefined;
  /** Metadata of the tool that the call ignored. The server refused it. */
  lacks?: 'task' | 'header';
  asTask?: true;
}

/**
 * A request or notification as the client sent it. `JSON.stringify` leaves out the values of all
 * headers and `_meta` fields that may be credentials. Under the driver there are no such events,
 * since a client that pings would never count as silent.
 */
export interface ReceivedEvent {
  type: 'received';
  server: number;
  /** The JSON-RPC method, or `GET` or `DELETE` for an HTTP request without a message. */
  method: string;
  /** A notification has none. */
  id?: string | number;
  /** With its `_meta`. */
  params: JsonObject;
  /** Over HTTP, by their names in lower case. */
  headers?: Record<string, string>;
}

/** A notification or request of the server's own. */
export interface SentEvent {
  type: 'sent';
  server: number;
  method: string;
  /** A notification has none. */
  id?: string;
  params?: JsonObject;
}

/** The client answered the request that was sent with this `id`. */
export interface AnsweredEvent {
  type: 'answered';
  server: number;
  method: string;
  id: string;
  result?: Json;
  error?: Json;
}

export type DriverEvent =
  | AskEvent
  | AnswerEvent
  /** The driver let this much time pass. */
  | { type: 'waited'; ms: number }
  /** The settle time is over, and the latest `list` answer stands. */
  | { type: 'settled'; list: ListKind; ms: number }
  /** A change showed in the latest `list` answer only after this long. */
  | { type: 'slow'; list: ListKind; ms: number }
  /** A schema of this item does not compile, or not in every dialect. */
  | { type: 'uncompilable'; key: string; schema: 'inputSchema' | 'outputSchema' }
  /** What the driver can observe of the client. Without this event, only the wire is known. */
  | { type: 'client'; observable: Observable }
  | { type: 'hung'; ask: number; ms: number }
  | { type: 'crashed'; cause: 'exit' | 'uncaught-error'; error: string };

/** The driver asked the adapter for something. */
export interface AskEvent {
  type: 'ask';
  ask: number;
  op: 'connect' | 'list' | 'peek' | 'refresh' | 'page' | 'call' | 'close';
  list: ListKind;
  /** A repeat of `list` while the driver waits for a change to show. */
  poll?: true;
  /** A `peek` taken as a list request arrived. */
  duringWalk?: true;
  probe?: Probe;
}

export interface Probe {
  kind: ProbeKind;
  /** The name that `list` gave. */
  name: string;
  /** The server and its name for the tool. */
  server: number;
  tool: string;
  arguments: JsonObject;
  /** The result armed on the server. */
  result: JsonObject;
  /** By item key, for each version of the tool: whether the value fits. Absent if in doubt. */
  resultFits: Record<string, boolean>;
  argumentsFit: Record<string, boolean>;
  /** The keywords of the tool's `outputSchema` that the result breaks. */
  breaks?: string[];
}

export interface SeenEntry {
  name: string;
  /** The URI or template if the entry has one, else the name. */
  identity: string;
  marker: string | undefined;
  inputSchema: Json | undefined;
  outputSchema: Json | undefined;
}

export interface AnswerEvent {
  type: 'answer';
  ask: number;
  entries?: SeenEntry[];
  incomplete?: true;
  /** Present if the adapter threw. */
  error?: string;
  /** The adapter could not tell whether the client accepted the result of a call. */
  unknown?: true;
  /** On a virtual clock: how long the client had been silent when it threw, if for long. */
  silentMs?: number;
}
