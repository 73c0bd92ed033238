import { setMaxListeners } from 'node:events';
import type { Listener, Opener, Session, Wire } from '../types.js';
import { ignore } from './exchange.js';

export type Link = ReturnType<typeof createLink>;

/** Keeps one session, and opens another on the first use after a loss. Without a listener it opens no stream. */
export function createLink(open: Opener, wire: Wire, listener?: Listener) {
  const life = new AbortController();
  setMaxListeners(0, life.signal);
  let current: Promise<Session> | undefined;
  const start = () => {
    const changed: Listener['changed'] = (kind) => life.signal.aborted || listener?.changed(kind);
    const lost = () => {
      if (current !== opening) return;
      current = undefined;
      opening.then((session) => session.end()).catch(ignore);
      listener?.lost();
    };
    const opening: Promise<Session> = open(wire, life.signal, { changed, lost }, !!listener);
    opening.catch(() => current === opening && (current = undefined));
    return opening;
  };
  return {
    signal: life.signal,
    async session() {
      life.signal.throwIfAborted();
      return (current ??= start());
    },
    async close() {
      const last = current;
      current = undefined;
      life.abort();
      await last?.then((session) => session.end(), ignore);
      wire.dispose?.();
    },
  };
}
