import { Agent, request, type IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import type { Endpoint } from '#model';
import { HttpError, SessionExpired, type Channel, type Message, type Peer } from './channel.js';

const SSE = 'text/event-stream';
const POST_HEADERS = { accept: `application/json, ${SSE}`, 'content-type': 'application/json' };

/** Streamable HTTP, with JSON or SSE replies. */
class HttpChannel implements Channel {
  private readonly agent = new Agent({ keepAlive: true });
  private sessionId: string | undefined;

  constructor(
    private readonly url: string,
    private readonly peer: Peer,
  ) {}

  async send(message: Message, headers: Record<string, string>): Promise<void> {
    const body = JSON.stringify(message);
    const response = await this.exchange('POST', { ...POST_HEADERS, ...headers }, body);
    const status = response.statusCode ?? 0;
    if (status === 404 && this.sessionId) {
      response.resume();
      return this.peer.lose(new SessionExpired('the session expired'));
    }
    this.sessionId ??= response.headers['mcp-session-id']?.toString();

    let answered = message.id === undefined;
    await this.read(response, (reply) => {
      answered ||= reply.id === message.id;
      this.peer.receive(reply);
    });
    if (answered) return;
    throw status >= 400 ? new HttpError(status) : new Error('the reply ended without an answer');
  }

  async listen(headers: Record<string, string>): Promise<void> {
    const response = await this.exchange('GET', { accept: SSE, ...headers });
    // A server may refuse or end this stream. Requests work without it.
    this.read(response, (message) => this.peer.receive(message)).catch(() => {});
  }

  async close(): Promise<void> {
    this.agent.destroy();
  }

  private exchange(
    method: string,
    given: Record<string, string>,
    body?: string,
  ): Promise<IncomingMessage> {
    const headers = this.sessionId ? { ...given, 'mcp-session-id': this.sessionId } : given;
    return new Promise((resolve, reject) => {
      request(this.url, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(body);
    });
  }

  private async read(
    response: IncomingMessage,
    deliver: (message: Message) => void,
  ): Promise<void> {
    const type = response.headers['content-type'] ?? '';
    const isStream = type.startsWith(SSE);
    let data = '';
    const lines = this.peer.lines((line) => {
      if (!isStream) data += line;
      else if (line.startsWith('data:')) data += line.slice('data:'.length);
      else if (line === '') {
        if (data.trim()) deliver(JSON.parse(data));
        data = '';
      }
    });
    await finished(response.on('data', (chunk: Buffer) => lines.push(chunk)));
    lines.end();
    if (data && type.startsWith('application/json')) deliver(JSON.parse(data));
  }
}

export async function openHttp(endpoint: Endpoint, peer: Peer): Promise<Channel> {
  return new HttpChannel(await endpoint.url(), peer);
}
