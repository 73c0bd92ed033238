import type { Fields, Json, Opener, Session } from '../types.js';
import { announce, CLIENT, follow, frame, ignore, POST, within } from './exchange.js';
import { timerDeadline } from './http.js';
import { accepted, drain, failure, messages, resultOf } from './replies.js';

const VERSION = '2025-11-25';

/** Opens a 2025-11-25 session and, with `listen`, its GET stream. */
export const openLegacy: Opener = async (wire, life, listener, listen) => {
  const stream = new AbortController();
  const headers: Fields = {};
  let ids = 0;
  const post = (message: Json, signal: AbortSignal) =>
    wire.send({ method: 'POST', headers: { ...POST, ...headers }, body: frame(message), signal });
  const tell = (message: Json) =>
    within(wire.deadline, [life], (signal) => post(message, signal).then(accepted).then(drain));
  const hear = (message: Json) => {
    if (!message.method || message.id === undefined) return announce(message, listener);
    const answer =
      message.method === 'ping'
        ? { result: {} }
        : { error: { code: -32601, message: 'Method not found' } };
    tell({ id: message.id, ...answer }).catch(ignore);
  };
  const request: Session['request'] = (method, params, options) =>
    within(wire.deadline, [life, options?.signal], async (signal) => {
      const id = ++ids;
      try {
        const reply = await post({ id, method, params }, signal);
        if (reply.status === 404 && headers['mcp-session-id']) listener.lost();
        const issued = reply.header('mcp-session-id');
        if (method === 'initialize' && issued) headers['mcp-session-id'] = issued;
        return await resultOf(reply, id, hear);
      } catch (error) {
        if (signal.aborted && method !== 'initialize')
          tell({ method: 'notifications/cancelled', params: { requestId: id } }).catch(ignore);
        throw error;
      }
    });

  const hello = await request('initialize', {
    protocolVersion: VERSION,
    capabilities: {},
    clientInfo: CLIENT,
  });
  if (hello.protocolVersion !== VERSION)
    throw failure(`unsupported revision ${hello.protocolVersion}`, { final: true });
  headers['mcp-protocol-version'] = VERSION;
  await tell({ method: 'notifications/initialized' });
  if (listen) {
    await within(wire.deadline, [life], async (signal) => {
      signal.addEventListener('abort', () => stream.abort());
      const reply = await wire.send({
        method: 'GET',
        headers: { ...headers, accept: 'text/event-stream' },
        signal: stream.signal,
        standing: true,
      });
      if (reply.status === 405) await drain(reply);
      else follow(messages(await accepted(reply)), hear).then(listener.lost, listener.lost);
    });
  }
  const end = async () => {
    stream.abort();
    if (!headers['mcp-session-id']) return;
    await within(timerDeadline(2000), [], (signal) =>
      wire.send({ method: 'DELETE', headers, signal }).then(drain),
    ).catch(ignore);
  };
  return { modern: false, capabilities: hello.capabilities ?? {}, request, end };
};
