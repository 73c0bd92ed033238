import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Json } from '#model';
import { openSession, receive } from './engine.js';
import { EventStream } from './event-stream.js';
import { headersOf, refuse, refusalOf } from './http-exchange.js';
import type { Exchange, Session } from './link.js';
import type { ServerState } from './state.js';

/** HTTP+SSE of 2024-11-05: the client posts its messages, and all of the server's are on one stream. */
export class SseEndpoint {
  private readonly connections = new Map<string, { session: Session; channel: Exchange }>();
  private opened = 0;

  constructor(
    private readonly state: ServerState,
    readonly postPath: string,
  ) {}

  open(request: IncomingMessage, response: ServerResponse): void {
    // The refusal of a POST is what makes a newer client fall back to this transport.
    if (request.method !== 'GET')
      return refuse(response, 405, 'Method not allowed', { allow: 'GET' });
    const { state } = this;
    const id = `session-${++this.opened}`;
    const stream = new EventStream(state, response);
    const forget = (): void => {
      this.connections.delete(id);
      state.endSession(session);
    };
    const channel: Exchange = {
      send: (message) => stream.send(message),
      hangUp() {
        forget();
        stream.end();
      },
    };
    const session = openSession(state, 'sse', channel);
    this.connections.set(id, { session, channel });
    response.on('close', forget);
    stream.emit('endpoint', `${this.postPath}?sessionId=${id}`);
  }

  post(request: IncomingMessage, response: ServerResponse, message: Json | undefined): void {
    const id = new URLSearchParams(request.url?.split('?')[1]).get('sessionId');
    if (id === null) return refuse(response, 400, 'sessionId is required');
    const connection = this.connections.get(id);
    if (!connection) return refuse(response, 404, 'Session not found');
    const { session, channel } = connection;
    const hangUp = (): void => {
      channel.hangUp();
      if (!response.headersSent) response.destroy();
    };
    receive(this.state, session, message, {
      ...channel,
      hangUp,
      headers: headersOf(request),
      refuse: refusalOf(response, hangUp),
    });
    if (!response.headersSent && !response.destroyed) response.writeHead(202).end();
  }
}
