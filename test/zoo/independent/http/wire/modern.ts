import type { Fields, Json, Opener, Session } from '../types.js';
import { announce, CLIENT, follow, frame, POST, within } from './exchange.js';
import { headerValue } from './mirror.js';
import { accepted, failure, messages, resultOf } from './replies.js';

const VERSION = '2026-07-28';
const _meta = {
  'io.modelcontextprotocol/protocolVersion': VERSION,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': CLIENT,
};

/** Discovers a 2026-07-28 server and, with `listen`, subscribes to the lists that announce changes. */
export const openModern: Opener = async (wire, life, listener, listen) => {
  const stream = new AbortController();
  let ids = 0;
  const hear = (message: Json) => announce(message, listener);
  const post = (id: number, method: string, params: Json, signal: AbortSignal, extra?: Fields) => {
    const headers: Fields = {
      ...POST,
      ...extra,
      'mcp-protocol-version': VERSION,
      'mcp-method': method,
    };
    if (method === 'tools/call') headers['mcp-name'] = headerValue(params.name);
    const body = frame({ id, method, params: { ...params, _meta } });
    return wire.send({ method: 'POST', headers, body, signal, standing: signal === stream.signal });
  };
  const request: Session['request'] = (method, params, options) =>
    within(wire.deadline, [life, options?.signal], async (signal) => {
      const id = ++ids;
      const result = await resultOf(
        await post(id, method, params, signal, options?.headers),
        id,
        hear,
      );
      if ((result.resultType ?? 'complete') !== 'complete')
        throw failure(`unexpected ${result.resultType} result`, { final: true });
      return result;
    });

  const { capabilities = {}, supportedVersions } = await request('server/discover', {});
  if (!supportedVersions?.includes(VERSION))
    throw failure(`the server lacks ${VERSION}`, { final: true });
  const lists = ['tools', 'prompts', 'resources'].filter((list) => capabilities[list]?.listChanged);
  if (listen && lists.length > 0) {
    await within(wire.deadline, [life], async (signal) => {
      signal.addEventListener('abort', () => stream.abort());
      const notifications = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
      const events = messages(
        await accepted(await post(++ids, 'subscriptions/listen', { notifications }, stream.signal)),
      );
      if ((await events.next()).value?.method !== 'notifications/subscriptions/acknowledged') {
        stream.abort();
        throw new Error('the subscription was not acknowledged');
      }
      follow(events, hear).then(listener.lost, listener.lost);
    });
  }
  return { modern: true, capabilities, request, end: async () => stream.abort() };
};
