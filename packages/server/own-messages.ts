// The notifications and requests that a server sends of its own accord.
import {
  LISTS,
  LIST_KINDS,
  META,
  MODERN,
  UsageError,
  isObject,
  jsonCopy,
  listChangedMethod,
  type JsonObject,
} from '#model';
import type { Exchange, Session } from './link.js';
import { withoutCredentialsInJson } from './received.js';
import type { ServerState } from './state.js';

export const OWN_ID_PREFIX = 'pagewalk-request-';

export const nextOwnId = (state: ServerState): string => `${OWN_ID_PREFIX}${++state.requestsSent}`;

/** Gives the message's fields as JSON. */
export function recordSent(
  { history, server }: ServerState,
  message: { id?: string; method: string; params: object | undefined },
): JsonObject {
  const fields = jsonCopy(message) as { method: string };
  history.push({ type: 'sent', server, ...fields });
  return fields;
}

export function recordAnswer(
  { history, server }: ServerState,
  id: string,
  method: string,
  { result, error }: JsonObject,
): void {
  const outcome = error === undefined ? { result: result ?? null } : { error };
  history.push(withoutCredentialsInJson({ type: 'answered', server, id, method, ...outcome }));
}

export function sendNotification(
  state: ServerState,
  exchange: Exchange,
  method: string,
  params?: object,
): void {
  exchange.send({ jsonrpc: '2.0', ...recordSent(state, { method, params }) });
}

/** `route` is given the means to send the request, and does so once it has an exchange. */
export function sendRequest(
  state: ServerState,
  session: Session,
  method: string,
  params: object | undefined,
  route: (send: (exchange: Exchange) => void) => void,
): Promise<JsonObject> {
  const id = nextOwnId(state);
  return new Promise((resolve, reject) => {
    const take = (answer?: JsonObject): void => {
      state.asked.delete(id);
      if (!answer)
        return reject(new Error(`The connection ended before the client answered ${method}`));
      recordAnswer(state, id, method, answer);
      if (answer.error === undefined) resolve(jsonCopy(answer.result) as JsonObject);
      else reject(Object.assign(new Error(`The client refused ${method}`), answer.error));
    };
    state.asked.set(id, { session, take });
    route((exchange) =>
      exchange.send({ jsonrpc: '2.0', ...recordSent(state, { id, method, params }) }),
    );
  });
}

export function takeAnswer(state: ServerState, session: Session, answer: JsonObject): void {
  const asked = typeof answer.id === 'string' ? state.asked.get(answer.id) : undefined;
  if (asked?.session === session) asked.take(answer);
}

export function sendBacklog(session: Session): void {
  if (session.initialized && session.channel)
    for (const send of session.backlog?.splice(0) ?? []) send();
}

/** A client's `connect` may resolve before its channel is open, so the message waits for that. */
export function whenListening(session: Session, send: (channel: Exchange) => void): void {
  (session.backlog ??= []).push(() => send(session.channel as Exchange));
  sendBacklog(session);
}

const legacySessions = (state: ServerState): Session[] =>
  [...state.sessions].filter(({ revision }) => revision !== undefined && revision < MODERN);

function isSubscribed(filter: JsonObject, method: string, { uri }: JsonObject): boolean {
  const list = LIST_KINDS.find((kind) => listChangedMethod(kind) === method);
  if (list) return filter[`${LISTS[list].capability}ListChanged`] === true;
  const uris = filter.resourceSubscriptions;
  return (
    method === 'notifications/resources/updated' &&
    Array.isArray(uris) &&
    uris.includes(uri ?? null)
  );
}

export function notifyClients(state: ServerState, method: string, given: object | undefined): void {
  const params = jsonCopy(given) as JsonObject | undefined;
  const sessions = legacySessions(state);
  const subscriptions = [...state.sessions]
    .flatMap((session) => [...session.subscriptions])
    .filter(([, { filter }]) => isSubscribed(filter, method, params ?? {}));
  if (sessions.length + subscriptions.length === 0) {
    throw new UsageError(
      `notify: no client is connected, or in 2026-07-28 subscribed to ${method}`,
    );
  }
  for (const session of sessions)
    whenListening(session, (channel) => sendNotification(state, channel, method, params));
  for (const [id, { exchange }] of subscriptions) {
    const _meta = { ...(isObject(params?._meta) && params._meta), [META.subscriptionId]: id };
    sendNotification(state, exchange, method, { ...params, _meta });
  }
}

export async function askClient(
  state: ServerState,
  method: string,
  params: object | undefined,
): Promise<JsonObject> {
  const session = legacySessions(state).at(-1);
  if (!session) {
    throw new UsageError(
      'request: no client of a revision before 2026-07-28 is connected. ' +
        'From then on a server can ask only within a call: use context.request in a handler',
    );
  }
  return sendRequest(state, session, method, params, (send) => whenListening(session, send));
}
