import { setImmediate, setTimeout } from 'node:timers/promises';
import { LIST_KINDS, isObject, listChangedMethod, type ListKind } from '#model';

/* oxlint-disable typescript/no-explicit-any -- only `any` fits the signatures of every SDK */

export interface ObservableTransport {
  onmessage?: ((message: any, extra?: any) => void) | undefined;
  /** Every Streamable HTTP transport has it. */
  terminateSession?: unknown;
  /** Set by the Streamable HTTP transport of SDK v2. */
  readonly hasPerRequestStream?: boolean | undefined;
}

export interface Subscription {
  close(): Promise<void>;
  closed: Promise<unknown>;
}

/** What the registry uses of a connected `Client`. SDK v1 lacks the optional members. */
export interface RegistryClient {
  readonly transport?: ObservableTransport | undefined;
  request(request: any, resultSchema: any, options?: any): Promise<unknown>;
  getServerCapabilities(): object | undefined;
  getServerVersion(): { name: string; version: string } | undefined;
  getProtocolEra?(): string | undefined;
  getNegotiatedProtocolVersion?(): string | undefined;
  listen?(filter: any, options?: any): Promise<Subscription>;
}

/** What a walk needs of a client. */
export type Requester = Pick<RegistryClient, 'request' | 'transport'>;

export interface RequestOptions {
  signal?: AbortSignal | undefined;
  /** Default: the SDK's. */
  timeout?: number | undefined;
  headers?: Record<string, string> | undefined;
}

// The SDK's own result schemas drop unknown fields, and refuse a whole page for one odd tool.
// SDK v1 calls `parse` or `safeParse`; v2 takes a Standard Schema.
const AS_SENT = {
  parse: (data: unknown) => data,
  safeParse: (data: unknown) => ({ success: true, data }),
  '~standard': { version: 1, vendor: 'pagewalk', validate: (value: unknown) => ({ value }) },
};

/** Sends one request past the SDK's caches and validators, and gives the result as it was sent. */
export async function rawRequest(
  client: Requester,
  method: string,
  params: object,
  { signal, ...options }: RequestOptions = {},
): Promise<unknown> {
  signal?.throwIfAborted();
  // SDK v1 never takes its listener off a signal, and would later cancel every finished request.
  const single = new AbortController();
  const abort = (): void => single.abort(signal?.reason);
  signal?.addEventListener('abort', abort);
  try {
    return await client.request({ method, params }, AS_SENT, { ...options, signal: single.signal });
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

type MessageHandler = ObservableTransport['onmessage'];

interface Tap {
  handler: NonNullable<MessageHandler>;
  deliver: MessageHandler;
  listeners: Set<(kind: ListKind) => void>;
}

/** By handler. Listeners share one, so that they can leave in any order. */
const taps = new WeakMap<object, Tap>();

function installTap(transport: ObservableTransport): Tap {
  const tap: Tap = {
    deliver: transport.onmessage,
    listeners: new Set(),
    handler(message: unknown, extra: unknown) {
      const method = isObject(message) ? message.method : undefined;
      for (const kind of method === undefined ? [] : LIST_KINDS) {
        if (method === listChangedMethod(kind)) for (const hear of tap.listeners) hear(kind);
      }
      tap.deliver?.call(transport, message, extra);
    },
  };
  taps.set(tap.handler, tap);
  transport.onmessage = tap.handler;
  return tap;
}

/**
 * Hears `list_changed` on the transport of a connected client: in wire order, and without taking
 * the place of the application's own notification handlers. Gives a function that ends this.
 */
export function onListChanged(
  transport: ObservableTransport,
  listener: (kind: ListKind) => void,
): () => void {
  const tap = (transport.onmessage && taps.get(transport.onmessage)) ?? installTap(transport);
  const hear = (kind: ListKind): void => listener(kind);
  tap.listeners.add(hear);
  return () => {
    tap.listeners.delete(hear);
    // A handler that somebody has wrapped since has to stay, and only passes messages on.
    if (tap.listeners.size === 0 && transport.onmessage === tap.handler) {
      transport.onmessage = tap.deliver;
    }
  };
}

/**
 * Over Streamable HTTP a notification travels apart from the replies, so one that was sent before
 * the last page may come just after it. On the other wires this resolves at once.
 */
export async function awaitLateNotifications(client: Requester, ms: number): Promise<void> {
  if (ms === 0 || !client.transport?.terminateSession) return;
  await setTimeout(ms);
  // After a stall the timer is due before the sockets have been read.
  await setImmediate();
}
