import { loadSdk } from '#adapters';
import { MODERN, UsageError, type JsonObject } from '#model';
import { settlesWithin } from '#process';
import { Refusal, type Link, type Listener } from './link.js';

/** What the transports of SDK v1 and v2 have in common. */
interface HttpTransport {
  onmessage?: (message: unknown) => void;
  start(): Promise<void>;
  send(message: JsonObject): Promise<void>;
  terminateSession(): Promise<void>;
  close(): Promise<void>;
}

const GOODBYE_MS = 2000;

/** Errors give a header's position, because its text may be a secret. */
export function parseHeaders(lines: string[]): Headers {
  const headers = new Headers();
  lines.forEach((line, index) => {
    const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    try {
      headers.append(name, value);
    } catch {
      throw new UsageError(`--header number ${index + 1}: expected "Name: value" on one line`);
    }
  });
  return headers;
}

function describeStatus(status: number): string {
  const advice: Record<number, string> = {
    401: '; give credentials with --header',
    403: '; check the credentials in --header',
    404: '; check the URL',
    405: '; the URL must speak Streamable HTTP',
  };
  const isRedirect = status >= 300 && status < 400;
  return `HTTP ${status}${isRedirect ? ', a redirect; give the final URL' : (advice[status] ?? '')}`;
}

/** A redirect is followed only within the origin, so that no header reaches another host. */
async function fetchWithinOrigin(url: URL, init: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const target = URL.parse(response.headers.get('location') ?? '', url.href);
  if (![307, 308].includes(response.status) || target?.origin !== url.origin) return response;
  await response.body?.cancel();
  return fetch(target, { ...init, redirect: 'manual' });
}

function counting(response: Response, listener: Listener): Response {
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      listener.received(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
}

/** The transport of the project's SDK without its client, which would refuse or trim definitions. */
export async function httpLink(url: URL, given: Headers, listener: Listener): Promise<Link> {
  const sdk = await loadSdk(['v1', 'v2']);
  let revision: string | undefined;

  async function guardedFetch(_url: unknown, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    given.forEach((value, name) => headers.set(name, value));
    if (revision) headers.set('mcp-protocol-version', revision);
    const sent = typeof init.body === 'string' ? (JSON.parse(init.body) as JsonObject) : undefined;
    if (revision === MODERN && typeof sent?.method === 'string')
      headers.set('mcp-method', sent.method);
    const response = await fetchWithinOrigin(url, { ...init, headers }).catch((error: Error) => {
      const { code = 'no answer' } = (error.cause ?? {}) as { code?: string };
      if (sent) listener.failed(`the server cannot be reached (${code})`);
      throw error;
    });
    if (response.ok) return counting(response, listener);
    if (sent) throw await refusalOf(counting(response, listener));
    return new Response(null, { status: 405 });
  }

  const transport = new sdk.StreamableHTTPClientTransport(url, {
    fetch: guardedFetch,
  }) as HttpTransport;
  transport.onmessage = (message) => listener.message(message);
  await transport.start();

  return {
    async send(message, current) {
      revision = current;
      await transport.send(message).catch((error: unknown) => {
        if (error instanceof Refusal) throw error;
        // The SDK's own error quotes the URL or the body.
        listener.failed('the answer is not JSON-RPC');
      });
    },
    async close() {
      await settlesWithin(transport.terminateSession(), GOODBYE_MS);
      await transport.close();
    },
  };
}

/** In 2026-07-28 a JSON-RPC error comes with an HTTP error status. */
async function refusalOf(response: Response): Promise<Refusal> {
  const body = (await response.json().catch(() => undefined)) as
    { error?: { code?: unknown } } | null | undefined;
  const code = body?.error?.code;
  return new Refusal(describeStatus(response.status), typeof code === 'number' ? code : undefined);
}
