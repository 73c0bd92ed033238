import {
  ERROR_CODES,
  LISTS,
  LIST_KINDS,
  META,
  MODERN,
  isListMethod,
  isObject,
  type Json,
  type JsonObject,
  type Wire,
} from '#model';
import { playUnasked, serveScripted } from './actions.js';
import { serveCall } from './calls.js';
import { servePrompt, serveResource } from './contents.js';
import { serveMethod } from './handlers.js';
import { revisionInMeta } from './headers.js';
import {
  admit,
  serveDiscover,
  serveInitialize,
  serveListen,
  serveSetLevel,
  serveSubscribe,
} from './lifecycle.js';
import { errorMessage, type Exchange, type Request, type RequestId, type Session } from './link.js';
import { serveList } from './lists.js';
import { OWN_ID_PREFIX, sendBacklog, takeAnswer } from './own-messages.js';
import { recordReceived } from './received.js';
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
  ['logging/setLevel', serveSetLevel],
  ['resources/subscribe', serveSubscribe],
  ['resources/unsubscribe', serveSubscribe],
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

function takeNotification(
  state: ServerState,
  session: Session,
  method: string,
  params: JsonObject,
): void {
  if (method === 'notifications/initialized') {
    session.initialized = true;
    sendBacklog(session);
  }
  if (method === 'notifications/cancelled' && isId(params.requestId)) {
    session.subscriptions.delete(params.requestId);
    const reason = typeof params.reason === 'string' ? params.reason : undefined;
    for (const pending of state.pending) {
      const { request } = pending;
      if (request.session === session && request.id === params.requestId)
        pending.abort('cancelled', reason);
    }
  }
  playUnasked(state, session, method);
}

/** Hands a request that brings the client's input to the one that asked for it. */
function resume(state: ServerState, retry: Request): void {
  const asking = [...state.pending].find(
    ({ request, resume }) =>
      request.method === retry.method && resume?.requestState === retry.params.requestState,
  );
  if (asking) asking.resume?.take(retry);
  else retry.fail(ERROR_CODES.invalidParams, 'Unknown requestState');
}

function serve(state: ServerState, request: Request): void {
  const { method, modern, params } = request;
  if (
    modern &&
    typeof params.requestState === 'string' &&
    params.requestState.startsWith(OWN_ID_PREFIX)
  ) {
    return resume(state, request);
  }
  if (state.handlers.has('methods', method)) return serveScripted(state, request, serveMethod);
  const handler = (modern ? MODERN_METHODS : LEGACY_METHODS).get(method);
  if (!handler) request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  // A list plays its own actions, once it knows the page.
  else if (isListMethod(method)) handler(state, request);
  else serveScripted(state, request, handler);
}

function takeMessage(
  state: ServerState,
  session: Session,
  message: Json | undefined,
  exchange: Exchange,
): void {
  const fields = isObject(message) ? message : {};
  const { jsonrpc, id, method, params = {} } = fields;
  if (typeof method === 'string' && state.recordsMessages) {
    recordReceived(state, { method, ...(isId(id) && { id }), params }, exchange.headers);
  }
  if (!needsReply(fields)) {
    if (typeof method !== 'string') return takeAnswer(state, session, fields);
    return takeNotification(state, session, method, isObject(params) ? params : {});
  }
  if (jsonrpc !== '2.0' || !isId(id) || typeof method !== 'string' || !isObject(params)) {
    const replyTo = isId(id) ? id : null;
    return exchange.send(errorMessage(replyTo, ERROR_CODES.invalidRequest, 'Invalid request'));
  }
  const modern = isModern(state, fields, exchange.header?.('mcp-protocol-version'));
  const reply = (outgoing: JsonObject): void => {
    exchange.send(outgoing);
    for (const listener of state.replyListeners) listener();
  };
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
      reply({ jsonrpc: '2.0', id, result });
    },
    fail: (code, text, data) => reply(errorMessage(id, code, text, data)),
  };
  if (admit(state, request)) serve(state, request);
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
    if ('method' in reply) exchange.send(reply);
    else if (replies.push(...[reply].flat()) === expected) exchange.send(replies);
  };
  for (const part of message) takeMessage(state, session, part, { ...exchange, send });
}
