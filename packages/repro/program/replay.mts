import type { Link, LogEntry, Reply, Server } from './types.mjs';

export const log: LogEntry[] = [];

/** A server that answers each request with the first reply that fits it. */
export function replay(replies: Reply[], server = 0): Server {
  return ({ id, method, params = {} }, link) => {
    if (id === undefined) return;
    const known = replies.filter((one) => one.method === method);
    const reply = known.find(
      (one) => one.cursor === params.cursor && (!one.name || one.name === params.name),
    );
    log.push({ server, method, params, headers: link.headers, ...(reply && { reply }) });
    const error = reply
      ? reply.error
      : { code: known[0] ? -32602 : -32601, message: 'Unknown method or cursor' };
    if (error || reply?.result)
      link.send({ jsonrpc: '2.0', id, ...(error ? { error } : { result: reply?.result }) });
  };
}

/** The page after this one, in a list without end. */
function pageAfter({ method, page = 0, result = {} }: Reply): Reply {
  // The engine numbers these items. Each copy loses its marker, which belongs to the original.
  const text = JSON.stringify(result).replace(/endless_\d+/g, `endless_${page + 1}`);
  const next = { ...JSON.parse(text.replace(/\[pw:\w+\] /g, '')), nextCursor: `more-${page + 2}` };
  return { method, cursor: result.nextCursor, page: page + 1, result: next, endless: true };
}

/** Pages to keep back, and what waits for them. */
const holds: { method: string; page: number; send?: () => void }[] = [];

export const hold = (method: string, page: number): unknown => holds.push({ method, page });

export const release = (): void => holds.splice(0).forEach(({ send }) => send?.());

/** `replay` for a server with a state: a reply holds in its scene, has effects, and may lead to the next scene. */
export function replayScenes(replies: Reply[], server = 0): Server {
  let scene = 0;
  const listeners = new Map<Link, unknown>();
  const withId = (message: unknown, id: unknown): object =>
    JSON.parse(JSON.stringify(message).replace('"SUBSCRIPTION"', () => JSON.stringify(id)));
  function notify(message: unknown, times: number): void {
    for (const [link, id] of listeners) {
      if (link.closed) continue;
      log.push({ server, method: 'notified' });
      for (let sent = 0; sent < times; sent++) link.send(withId(message, id));
    }
  }
  return (request, link) => {
    const { id, method, params: { cursor } = {} } = request;
    if (method === 'notifications/initialized' || method === 'subscriptions/listen')
      listeners.set(link, id);
    const now = replies.filter((one) => one.method === method && (one.scene ?? scene) === scene);
    // A cursor may stand for several pages. It leads to the one after the page that gave it last.
    const giver = log.findLast(
      (one) =>
        one.server === server && cursor !== undefined && one.reply?.result?.nextCursor === cursor,
    );
    const ordered = [...now.slice(now.indexOf(giver?.reply as Reply) + 1), ...now];
    const reply = ordered.find((one) => one.cursor === cursor);
    scene = reply?.nextScene ?? scene;
    if (reply?.endless && !now.some((one) => one.cursor === reply.result?.nextCursor))
      replies.push(pageAfter(reply));
    for (const [name, value, times] of reply?.effects ?? []) {
      if (name === 'change') log.push({ server, method: 'changed' });
      else if (name === 'notify') notify(value, Number(times));
      else if (name === 'send') link.send(withId(value, id));
      else link[name as 'refuse']?.(value as number);
    }
    const held =
      server === 0 &&
      holds.find((one) => one.method === method && one.page === reply?.page && !one.send);
    const send = (message: object): unknown =>
      held ? (held.send = () => link.send(message)) : link.send(message);
    replay(ordered, server)(request, { ...link, send });
  };
}

/** Lets a server do what it does by itself at this point, such as changing its list. */
export const advance = (server: Server): void => server({ method: 'advance' }, {} as Link);
