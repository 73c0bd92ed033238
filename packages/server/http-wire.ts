import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { MODERN, REVISIONS, isObject, type Json } from '#model';
import { FRAME_TOO_LARGE, decodeFrame } from './decode.js';
import { isModern, needsReply, openSession, receive } from './engine.js';
import { httpExchange, openStream, refuse } from './http-exchange.js';
import { MAX_FRAME_BYTES, type Session } from './link.js';
import { listenOnLoopback } from './loopback.js';
import type { ServerState } from './state.js';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const LEGACY_REVISIONS: string[] = REVISIONS.filter((revision) => revision < MODERN);

/** A page in a browser can reach a loopback port too, directly or by DNS rebinding. */
function isFromLoopback({ headers: { host = '', origin } }: IncomingMessage): boolean {
  if (!LOOPBACK_HOST.test(host)) return false;
  return origin === undefined || LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ''));
}

/** Calls `onBody` with `undefined` for a body past the limit, which is not kept. */
function readBody(request: IncomingMessage, onBody: (body: string | undefined) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_FRAME_BYTES) chunks.push(chunk);
  });
  request.on('end', () => {
    onBody(size <= MAX_FRAME_BYTES ? Buffer.concat(chunks).toString() : undefined);
  });
}

/** Streamable HTTP in both eras: sessions and a GET stream before 2026-07-28, neither from then. */
class HttpEndpoint {
  /** Keeps out a client of an earlier case that had the same port. */
  readonly path = `/${randomUUID()}/mcp`;
  private readonly sessions = new Map<string, Session>();
  private readonly streams = new Map<Session, ServerResponse>();
  /** Each modern request is a session of its own, and only the first is worth a history event. */
  private spokeModern = false;

  constructor(private readonly state: ServerState) {}

  handle(request: IncomingMessage, response: ServerResponse): void {
    if (!isFromLoopback(request)) return refuse(response, 403, 'Host or Origin is not loopback');
    const path = request.url?.replace(/\/?(\?.*)?$/, '');
    if (path !== this.path) return refuse(response, 404, 'No such endpoint');
    if (request.method === 'POST') {
      return readBody(request, (body) => {
        const frame = body === undefined ? { error: FRAME_TOO_LARGE } : decodeFrame(body);
        if ('error' in frame) refuse(response, body === undefined ? 413 : 400, frame.error);
        else this.post(request, response, frame.message);
      });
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
    const exchange = httpExchange(request, response, state, modern);
    let session: Session | undefined;
    if (modern) {
      const own = (session = openSession(state, 'http'));
      if (this.spokeModern) own.revision = MODERN;
      response.on('close', () => state.sessions.delete(own));
    } else if (fields.method === 'initialize') {
      const id = `session-${this.sessions.size + 1}`;
      this.sessions.set(id, (session = openSession(state, 'http')));
      response.setHeader('mcp-session-id', id);
    } else {
      const own = (session = this.sessionOf(request, response));
      if (!own) return;
      exchange.endSession = () => this.end(own);
    }
    if (!session) return;
    receive(state, session, message, exchange);
    if (modern && session.revision === MODERN) this.spokeModern = true;
    if (!needsReply(message) && !response.headersSent) response.writeHead(202).end();
  }

  private listen(request: IncomingMessage, response: ServerResponse, session: Session): void {
    this.streams.get(session)?.end();
    this.streams.set(session, response);
    openStream(response);
    const channel = (session.channel = httpExchange(request, response, this.state, false));
    response.on('close', () => {
      if (session.channel === channel) session.channel = undefined;
    });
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
    this.state.sessions.delete(session);
    this.streams.get(session)?.end();
  }
}

export interface HttpWire {
  url: string;
  close: () => Promise<void>;
}

export async function httpWire(state: ServerState): Promise<HttpWire> {
  const endpoint = new HttpEndpoint(state);
  // An idle connection that closed just as the client reused it would be a fault nobody scripted.
  const options = { keepAliveTimeout: 0 };
  const server = createServer(options, (request, response) => endpoint.handle(request, response));
  const { port, close } = await listenOnLoopback(server);
  return { url: `http://127.0.0.1:${port}${endpoint.path}`, close };
}
