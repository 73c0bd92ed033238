import { Agent, request, type IncomingMessage } from 'node:http';
import type { Deadline, Wire } from '../types.js';

export type Decode = (bytes: AsyncIterable<Uint8Array>) => AsyncIterable<string>;

export const utf8: Decode = async function* (bytes) {
  const decoder = new TextDecoder();
  for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
};

export const timerDeadline =
  (ms: number): Deadline =>
  (expire) => {
    const timer = setTimeout(expire, ms);
    return () => clearTimeout(timer);
  };

export const signalDeadline =
  (ms: number): Deadline =>
  (expire) => {
    const signal = AbortSignal.timeout(ms);
    signal.addEventListener('abort', expire);
    return () => signal.removeEventListener('abort', expire);
  };

export const fetchWire = (url: string | URL, deadline: Deadline): Wire => ({
  deadline,
  async send({ method, headers, body, signal }) {
    const response = await fetch(url, { method, headers, body, signal });
    const text = utf8(response.body ?? new Blob([]).stream());
    return {
      status: response.status,
      header: (name) => response.headers.get(name) ?? undefined,
      text,
    };
  },
});

/** A request fails once its socket has been idle for `idleMs`; a standing stream may idle for ever. */
export function nodeWire(url: string | URL, idleMs: number, decode = utf8): Wire {
  const agent = new Agent({ keepAlive: true });
  return {
    deadline: timerDeadline(4 * idleMs),
    dispose: () => agent.destroy(),
    async send({ method, headers, body, signal, standing }) {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const outgoing = request(url, { method, headers, signal, agent }, resolve).on(
          'error',
          reject,
        );
        if (!standing)
          outgoing.setTimeout(idleMs, () => outgoing.destroy(new Error('the socket fell silent')));
        outgoing.end(body);
      });
      const header = (name: string) => response.headers[name]?.toString();
      return { status: response.statusCode ?? 0, header, text: decode(response) };
    },
  };
}
