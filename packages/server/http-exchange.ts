import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { ERROR_CODES, isObject, type JsonObject } from '#model';
import type { EventStream } from './event-stream.js';
import { frameWriter } from './frames.js';
import { errorMessage, type Exchange } from './link.js';
import type { ServerState } from './state.js';

const JSON_REPLY = { 'content-type': 'application/json' };

const HEADERS_BY_STATUS: Record<number, OutgoingHttpHeaders> = {
  401: { 'www-authenticate': 'Bearer error="invalid_token"' },
  405: { allow: 'POST' },
  429: { 'retry-after': '0' },
};

export function refuse(
  response: ServerResponse,
  status: number,
  reason: string | JsonObject,
  headers?: OutgoingHttpHeaders,
): void {
  const body =
    typeof reason === 'string' ? errorMessage(null, ERROR_CODES.invalidRequest, reason) : reason;
  response.writeHead(status, { ...JSON_REPLY, ...HEADERS_BY_STATUS[status], ...headers });
  response.end(JSON.stringify(body));
}

function statusOf(reply: JsonObject | JsonObject[], modern: boolean): number {
  if (Array.isArray(reply) || !isObject(reply.error)) return 200;
  const { code, message } = reply.error;
  if (code === ERROR_CODES.methodNotFound && modern) return 404;
  const isBadRequest =
    reply.id === null ||
    code === ERROR_CODES.headerMismatch ||
    code === ERROR_CODES.unsupportedVersion ||
    (typeof message === 'string' && message.startsWith('_meta lacks'));
  return isBadRequest ? 400 : 200;
}

export function headersOf({ headersDistinct }: IncomingMessage): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]),
  );
}

/** Answers one HTTP request: with JSON, or on a stream that the reply ends. */
export function httpExchange(
  request: IncomingMessage,
  response: ServerResponse,
  stream: EventStream,
  state: ServerState,
  modern: boolean,
): Exchange {
  const { framing, replies = framing ? 'sse' : 'json' } = state.script;
  const headers = headersOf(request);
  return {
    send(message) {
      const isReply = !('method' in message);
      const status = statusOf(message, modern);
      if (stream.isOpen || !isReply || (replies === 'sse' && status === 200)) {
        stream.send(message);
        if (isReply) stream.end();
      } else if (!response.headersSent && !response.destroyed) {
        const writer = frameWriter(response.writeHead(status, JSON_REPLY), state);
        writer.write(JSON.stringify(message));
        writer.after(() => response.end());
      }
    },
    hangUp: () => stream.destroy(),
    headers,
    header: (name) => headers[name],
    refuse: refusalOf(response, () => stream.destroy()),
    drop: () => stream.drop(),
    ...(!modern && { closeStream: () => stream.suspend() }),
  };
}

/** Answers with a scripted status, or hangs up if it is too late for one. */
export function refusalOf(
  response: ServerResponse,
  hangUp: () => void,
): Required<Exchange>['refuse'] {
  return (status, headers = {}) => {
    if (response.headersSent) return hangUp();
    const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
    refuse(response, status, `The server answers with status ${status}`, Object.fromEntries(named));
  };
}
