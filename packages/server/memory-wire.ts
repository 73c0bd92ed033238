import { nextTurn } from '#clock';
import { jsonCopy, type JsonObject, type ServerTransport, type Transport } from '#model';
import { openSession, receive } from './engine.js';
import type { Exchange } from './link.js';
import type { ServerState } from './state.js';

/** A client that loops over requests would starve every timer without a pause now and then. */
const MESSAGES_PER_TURN = 1000;
const CLOSED = Symbol('closed');
const resolved = Promise.resolve();

type Outgoing = JsonObject | JsonObject[] | typeof CLOSED;

const isNotification = (message: Outgoing | undefined): boolean =>
  typeof message === 'object' && 'method' in message;

/** One in-memory connection: the client's end, and the means to end it from the server's. */
export function memoryWire(state: ServerState): { transport: Transport; hangUp: () => void } {
  const outbox: Outgoing[] = [];
  let open = true;
  let flushing = false;
  let sincePause = 0;

  function flush(): void {
    for (let message = outbox.shift(); message; message = outbox.shift()) {
      try {
        if (message === CLOSED) transport.onclose?.();
        else transport.onmessage?.(jsonCopy(message));
      } catch (error) {
        // As on a socket: the client's throw is uncaught, and the wire goes on.
        void Promise.reject(error as Error);
      }
      // SDKs hand a notification on some microtasks later. The pause lets it arrive before any
      // later reply does, as the history says that it did. A burst stays in one piece.
      const endsBurst = isNotification(message) && !isNotification(outbox[0]);
      if (endsBurst || ++sincePause >= MESSAGES_PER_TURN) {
        sincePause = 0;
        return void nextTurn().then(flush);
      }
    }
    flushing = false;
  }

  function post(message: Outgoing): void {
    if (!open) return;
    outbox.push(message);
    if (flushing) return;
    flushing = true;
    void resolved.then(flush);
  }

  function hangUp(): void {
    post(CLOSED);
    open = false;
    state.endSession(session);
  }

  const exchange: Exchange = { send: post, hangUp };
  const session = openSession(state, 'memory', exchange);
  const transport: Transport = {
    start: () => resolved,
    async send(message) {
      if (!open) throw new Error('Not connected');
      receive(state, session, jsonCopy(message), exchange);
    },
    async close() {
      if (!open) return;
      open = false;
      outbox.length = 0;
      state.endSession(session);
      transport.onclose?.();
    },
  };
  return { transport, hangUp };
}

/** Serves on a transport that the user brings, and returns the means to close it. */
export async function serveTransport(
  state: ServerState,
  transport: ServerTransport,
): Promise<() => Promise<void>> {
  const exchange: Exchange = {
    // A reply to a client that has left is dropped, as on the kit's own wires.
    send: (message) => void transport.send(jsonCopy(message)).catch(() => undefined),
    hangUp: () => void transport.close(),
  };
  const session = openSession(state, 'memory', exchange);
  const { onclose } = transport;
  transport.onmessage = (message) => receive(state, session, jsonCopy(message), exchange);
  transport.onclose = () => {
    state.endSession(session);
    onclose?.();
  };
  await transport.start();
  return () => transport.close();
}
