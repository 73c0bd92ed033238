import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { MODERN, REVISIONS, isObject, type Json } from '#model';
import { FRAME_TOO_LARGE, decodeFrame } from './decode.js';
import { isModern, needsReply, openSession, receive } from './engine.js';
import { EventStream, resumeStream } from './event-stream.js';
import { headersOf, httpExchange, refusalOf, refuse } from './http-exchange.js';
import { MAX_FRAME_BYTES, type Session } from './link.js';
import { listenOnLoopback } from './loopback.js';
import { sendBacklog } from './own-messages.js';
import { recordReceived } from './received.js';
import { SseEndpoint } from './sse-wire.js';
import type { ServerState } from './state.js';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const LEGACY_REVISIONS: string[] = REVISIONS.filter((revision) => revision < MODERN);

/** A page in a browser can reach a loopback port too, directly or by DNS rebinding. */
function isFromLoopback({ headers: { host = '', origin } }: IncomingMessage): boolean {
  if (!LOOPBACK_HOST.test(host)) return false;
  return origin === undefined || LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ''));
}

/** Reads the message of a POST, or refuses it. A body past the limit is not kept. */
function readMessage(
  request: IncomingMessage,
  response: ServerResponse,
  onMessage: (message: Json | undefined) => void,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_FRAME_BYTES) chunks.push(chunk);
  });
  request.on('end', () => {
    if (size > MAX_FRAME_BYTES) return refuse(response, 413, FRAME_TOO_LARGE);
    const frame = decodeFrame(Buffer.concat(chunks).toString());
    if ('error' in frame) refuse(response, 400, frame.error);
    else onMessage(frame.message);
  });
}

/** Streamable HTTP in both eras: sessions and a GET stream before 2026-07-28, neither from then. */
class HttpEndpoint {
  private readonly sessions = new Map<string, Session>();
  /** The GET stream of each session. */
  private readonly streams = new Map<Session, EventStream>();
  /** The streams of each session that a client may resume. */
  private readonly resumable = new WeakMap<Session, EventStream[]>();
  /** Each modern request is a session of its own, and only the first is worth a history event. */
  private spokeModern = false;

  constructor(private readonly state: ServerState) {}

  handle(request: IncomingMessage, response: ServerResponse): void {
    if (request.method === 'POST') {
      return readMessage(request, response, (message) => this.post(request, response, message));
    }
    const isKnown = request.method === 'GET' || request.method === 'DELETE';
    if (!isKnown || request.headers['mcp-session-id'] === undefined) {
      return refuse(response, 405, 'Method not allowed');
    }
    const session = this.sessionOf(request, response);
    if (!session) return;
    if (request.method === 'GET') return this.listen(request, response, session);
    this.end(session);
    response.end();
  }

  private post(
    request: IncomingMessage,
    response: ServerResponse,
    message: Json | undefined,
  ): void {
    const { state } = this;
    const fields = isObject(message) ? message : {};
    const modern =
      state.script.revision === MODERN ||
      isModern(state, fields, request.headers['mcp-protocol-version']);
    let session: Session | undefined;
    if (modern) {
      const own = (session = openSession(state, 'http'));
      if (this.spokeModern) own.revision = MODERN;
      // In this era a client cancels a request by closing its stream.
      response.on('close', () => state.endSession(own, 'cancelled'));
    } else if (fields.method === 'initialize') {
      const id = `session-${this.sessions.size + 1}`;
      this.sessions.set(id, (session = openSession(state, 'http')));
      response.setHeader('mcp-session-id', id);
    } else {
      session = this.sessionOf(request, response);
    }
    if (!session) return;
    const stream = new EventStream(state, response, modern ? undefined : this.resumableOf(session));
    const exchange = httpExchange(request, response, stream, state, modern);
    if (!modern && fields.method !== 'initialize')
      exchange.endSession = this.end.bind(this, session);
    receive(state, session, message, exchange);
    if (modern && session.revision === MODERN) this.spokeModern = true;
    if (!needsReply(message) && !response.headersSent) response.writeHead(202).end();
  }

  private listen(request: IncomingMessage, response: ServerResponse, session: Session): void {
    const resumable = this.resumableOf(session);
    const resumed = resumeStream(resumable, request.headers['last-event-id'], response);
    // The stream of a POST carries its own messages only.
    if (resumed && resumed !== this.streams.get(session)) return;
    if (!resumed) this.streams.get(session)?.end();
    const stream = resumed ?? new EventStream(this.state, response, resumable);
    this.streams.set(session, stream);
    stream.open();
    const channel = (session.channel = httpExchange(request, response, stream, this.state, false));
    response.on('close', () => {
      if (session.channel === channel && !stream.awaitsResumption) session.channel = undefined;
    });
    sendBacklog(session);
  }

  private resumableOf(session: Session): EventStream[] {
    const streams = this.resumable.get(session) ?? [];
    this.resumable.set(session, streams);
    return streams;
  }

  /** The request's session. Without one, the request is answered here. */
  private sessionOf(request: IncomingMessage, response: ServerResponse): Session | undefined {
    const { 'mcp-session-id': id, 'mcp-protocol-version': revision } = request.headers;
    const session = this.sessions.get(String(id));
    if (id === undefined) refuse(response, 400, 'Mcp-Session-Id is required');
    else if (!session || !this.state.sessions.has(session))
      refuse(response, 404, 'Session not found');
    else if (revision !== undefined && !LEGACY_REVISIONS.includes(String(revision))) {
      refuse(response, 400, 'Unsupported MCP-Protocol-Version');
    } else return session;
    return undefined;
  }

  private end(session: Session): void {
    this.state.endSession(session);
    this.streams.get(session)?.end();
  }
}

/** Records a request that has no message, and refuses it if the script says so. */
function admitBare(
  state: ServerState,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const { method = '' } = request;
  if (state.recordsMessages) recordReceived(state, { method }, headersOf(request));
  const [action] = state.triggers.takeActions({ method }) ?? [];
  if (action?.do !== 'http-status') return true;
  refusalOf(response, () => response.destroy())(action.status, action.headers);
  return false;
}

export interface HttpWire {
  url: string;
  sseUrl: string;
  close: () => Promise<void>;
}

export async function httpWire(state: ServerState): Promise<HttpWire> {
  // It keeps out a client of an earlier case that had the same port.
  const base = `/${randomUUID()}`;
  const streamable = new HttpEndpoint(state);
  const sse = new SseEndpoint(state, `${base}/messages`);
  const route = (request: IncomingMessage, response: ServerResponse): void => {
    if (!isFromLoopback(request)) return refuse(response, 403, 'Host or Origin is not loopback');
    const { method = '', url = '' } = request;
    const path = url.replace(/\/?(\?.*)?$/, '');
    if (![`${base}/mcp`, `${base}/sse`, sse.postPath].includes(path))
      return refuse(response, 404, 'No such endpoint');
    if (method !== 'POST' && !admitBare(state, request, response)) return;
    if (path === `${base}/mcp`) streamable.handle(request, response);
    else if (path !== sse.postPath) sse.open(request, response);
    else if (method !== 'POST') refuse(response, 405, 'Method not allowed');
    else readMessage(request, response, (message) => sse.post(request, response, message));
  };
  // An idle connection that closed just as the client reused it would be a fault nobody scripted.
  const options = { keepAliveTimeout: 0 };
  const server = createServer(options, route);
  const { port, close } = await listenOnLoopback(server);
  const root = `http://127.0.0.1:${port}${base}`;
  return { url: `${root}/mcp`, sseUrl: `${root}/sse`, close };
}
