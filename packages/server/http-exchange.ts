import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { ERROR_CODES, isObject, type JsonObject } from '#model';
import { frameWriter } from './frames.js';
import { errorMessage, type Exchange } from './link.js';
import type { ServerState } from './state.js';

const JSON_REPLY = { 'content-type': 'application/json' };
const SSE_REPLY = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' };

const HEADERS_BY_STATUS: Record<number, OutgoingHttpHeaders> = {
  401: { 'www-authenticate': 'Bearer error="invalid_token"' },
  405: { allow: 'POST' },
  429: { 'retry-after': '0' },
};

export function refuse(
  response: ServerResponse,
  status: number,
  reason: string | JsonObject,
): void {
  const body =
    typeof reason === 'string' ? errorMessage(null, ERROR_CODES.invalidRequest, reason) : reason;
  response.writeHead(status, { ...JSON_REPLY, ...HEADERS_BY_STATUS[status] });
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

export function openStream(response: ServerResponse): void {
  response.writeHead(200, SSE_REPLY).flushHeaders();
}

/** Answers one HTTP request: with JSON, or on a stream that the reply ends. */
export function httpExchange(
  request: IncomingMessage,
  response: ServerResponse,
  state: ServerState,
  modern: boolean,
): Exchange {
  const writer = frameWriter(response, state);
  const end = (): void => writer.after(() => response.end());
  return {
    send(message) {
      if (response.writableEnded || response.destroyed) return;
      const isNotification = 'method' in message;
      const status = statusOf(message, modern);
      const streams =
        response.headersSent ||
        isNotification ||
        (state.script.replies === 'sse' && status === 200);
      if (!response.headersSent) response.writeHead(status, streams ? SSE_REPLY : JSON_REPLY);
      const text = JSON.stringify(message);
      writer.write(streams ? `event: message\ndata: ${text}\n\n` : text);
      // Node holds a write back until the next tick, so a later reply would overtake it.
      if (isNotification) response.socket?.uncork();
      else end();
    },
    hangUp: () => response.destroy(),
    header: (name) => request.headersDistinct[name]?.join(', '),
    refuse: (status) => refuse(response, status, `The server answers with status ${status}`),
    drop() {
      openStream(response);
      writer.write('event: message\ndata: {"jsonrpc":"2.0","result":{');
      end();
    },
  };
}
