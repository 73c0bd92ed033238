import { randomUUID } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { listenOnLoopback } from './loopback.js';
import type { ServerState } from './state.js';
import { serveLines } from './stream-wire.js';

// By way of the package's root, so that it is the built file from the sources too.
const RELAY = fileURLToPath(new URL('../../dist/server/relay.js', import.meta.url));

export interface StdioWire {
  command: string;
  args: string[];
  close: () => Promise<void>;
}

/** Listens for relays. The key keeps out a relay of an earlier case that had the same port. */
export async function stdioWire(state: ServerState): Promise<StdioWire> {
  const key = randomUUID();
  const greet = (socket: Socket): void => {
    const onReadable = (): void => {
      const sent = socket.read(key.length) as Buffer | null;
      if (sent === null) return;
      socket.off('readable', onReadable);
      if (sent.toString() !== key) return void socket.destroy();
      void serveLines(state, socket, socket).then(() => socket.end());
    };
    socket.on('readable', onReadable);
  };
  const { port, close } = await listenOnLoopback(createServer({ allowHalfOpen: true }, greet));
  return { command: process.execPath, args: [RELAY, String(port), key], close };
}
