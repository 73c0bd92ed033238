import { META, isObject, type Json, type ReceivedEvent } from '#model';
import type { ServerState } from './state.js';

const HIDDEN = '<hidden>';

// Any other name may be that of a credential.
const PLAIN_HEADER =
  /^(accept(-encoding|-language)?|cache-control|connection|content-(length|type)|host|last-event-id|mcp-(method|protocol-version|session-id)|user-agent)$/;
const PLAIN_META = ['progressToken', 'io.modelcontextprotocol/clientInfo', ...Object.values(META)];

const hideValues = (fields: object, isPlain: (name: string) => boolean): object =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, isPlain(name) ? value : HIDDEN]),
  );

function toJSON(this: { headers?: object }): unknown {
  const headers = this.headers && hideValues(this.headers, (name) => PLAIN_HEADER.test(name));
  const text = JSON.stringify({ ...this, headers }, (key, value: unknown) =>
    key === '_meta' && isObject(value)
      ? hideValues(value, (name) => PLAIN_META.includes(name))
      : value,
  );
  return JSON.parse(text);
}

/** A test reads the event as it is. Whatever writes it to a file, a snapshot too, gets no credential. */
export function withoutCredentialsInJson<const Event extends object>(event: Event): Event {
  return Object.defineProperty(event, 'toJSON', { value: toJSON });
}

export function recordReceived(
  { history, server }: ServerState,
  { params, ...message }: Pick<ReceivedEvent, 'method' | 'id'> & { params?: Json },
  headers: Record<string, string> | undefined,
): void {
  const event: ReceivedEvent = {
    type: 'received',
    server,
    ...message,
    params: isObject(params) ? params : {},
  };
  if (headers) event.headers = headers;
  history.push(withoutCredentialsInJson(event));
}
