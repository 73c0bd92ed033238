import {
  ERROR_CODES,
  LISTS,
  LIST_KINDS,
  META,
  MODERN,
  isObject,
  type Json,
  type JsonObject,
  type Wire,
} from '#model';
import { serveCall } from './calls.js';
import { servePrompt, serveResource } from './contents.js';
import { revisionInMeta } from './headers.js';
import { admit, serveDiscover, serveInitialize, serveListen } from './lifecycle.js';
import { errorMessage, type Exchange, type Request, type RequestId, type Session } from './link.js';
import { serveList } from './lists.js';
import type { ServerState } from './state.js';
import { serveTask } from './tasks.js';

type Handler = (state: ServerState, request: Request) => void;

const BOTH_ERAS: [string, Handler][] = [
  ...LIST_KINDS.map((list): [string, Handler] => [
    LISTS[list].method,
    (state, request) => serveList(state, request, list),
  ]),
  ['tools/call', serveCall],
  ['prompts/get', servePrompt],
  ['resources/read', serveResource],
];
const LEGACY_METHODS = new Map<string, Handler>([
  ...BOTH_ERAS,
  ['initialize', serveInitialize],
  ['ping', (_state, request) => request.answer({})],
  ['tasks/get', serveTask],
  ['tasks/result', serveTask],
]);
const MODERN_METHODS = new Map<string, Handler>([
  ...BOTH_ERAS,
  ['server/discover', serveDiscover],
  ['subscriptions/listen', serveListen],
]);

const isId = (id: unknown): id is RequestId => typeof id === 'string' || Number.isInteger(id);

export function openSession(state: ServerState, wire: Wire, channel?: Exchange): Session {
  const session: Session = { wire, initialized: false, channel, subscriptions: new Map() };
  state.sessions.add(session);
  return session;
}

/** Whether a message is of 2026-07-28, by its `_meta`, its method or its version header. */
export function isModern(
  { script }: ServerState,
  { method, params }: JsonObject,
  versionHeader: unknown,
): boolean {
  // A server pinned to an older revision does not know what any of these means.
  if ((script.revision ?? MODERN) !== MODERN) return false;
  const revision = revisionInMeta(params);
  // A client that falls back to `initialize` may still have the header of its probe.
  if (method === 'initialize') return revision === MODERN;
  return revision !== undefined || method === 'server/discover' || versionHeader === MODERN;
}

/** Whether a message gets a reply: all do but well-formed notifications and responses. */
export function needsReply(message: Json | undefined): boolean {
  if (Array.isArray(message)) return message.length === 0 || message.some(needsReply);
  if (!isObject(message) || message.jsonrpc !== '2.0') return true;
  if (message.method === undefined) return !('result' in message || 'error' in message);
  return typeof message.method !== 'string' || message.id !== undefined;
}

function takeNotification(session: Session, { method, params }: JsonObject): void {
  if (method === 'notifications/initialized') session.initialized = true;
  if (method === 'notifications/cancelled' && isObject(params) && isId(params.requestId)) {
    session.subscriptions.delete(params.requestId);
  }
}

function takeMessage(
  state: ServerState,
  session: Session,
  message: Json | undefined,
  exchange: Exchange,
): void {
  const fields = isObject(message) ? message : {};
  if (!needsReply(fields)) return takeNotification(session, fields);
  const { jsonrpc, id, method, params = {} } = fields;
  if (jsonrpc !== '2.0' || !isId(id) || typeof method !== 'string' || !isObject(params)) {
    const replyTo = isId(id) ? id : null;
    return exchange.send(errorMessage(replyTo, ERROR_CODES.invalidRequest, 'Invalid request'));
  }
  const modern = isModern(state, fields, exchange.header?.('mcp-protocol-version'));
  const request: Request = {
    id,
    method,
    params,
    modern,
    session,
    exchange,
    answer(given) {
      const result = modern
        ? { resultType: 'complete', _meta: { [META.serverInfo]: state.serverInfo }, ...given }
        : given;
      exchange.send({ jsonrpc: '2.0', id, result });
    },
    fail: (code, text, data) => exchange.send(errorMessage(id, code, text, data)),
  };
  if (!admit(state, request)) return;
  const handler = (modern ? MODERN_METHODS : LEGACY_METHODS).get(method);
  if (handler) handler(state, request);
  else request.fail(ERROR_CODES.methodNotFound, 'Method not found');
}

/** Takes one message, which the caller must not keep, and answers it through `exchange`. */
export function receive(
  state: ServerState,
  session: Session,
  message: Json | undefined,
  exchange: Exchange,
): void {
  // Batches exist in this one revision.
  if (!Array.isArray(message) || message.length === 0 || session.revision !== '2025-03-26') {
    return takeMessage(state, session, message, exchange);
  }
  const replies: JsonObject[] = [];
  const expected = message.filter((part) => Array.isArray(part) || needsReply(part)).length;
  const send = (reply: JsonObject | JsonObject[]): void => {
    if (replies.push(...[reply].flat()) === expected) exchange.send(replies);
  };
  for (const part of message) takeMessage(state, session, part, { ...exchange, send });
}
