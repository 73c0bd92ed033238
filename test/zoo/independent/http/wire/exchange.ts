import type { Deadline, Json, Listener } from '../types.js';

export const POST = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
};
export const CLIENT = { name: 'heron', version: '1.0.0' };
export const frame = (message: Json) => JSON.stringify({ jsonrpc: '2.0', ...message });
export const ignore = () => {};

/** Gives `work` a signal that aborts at the deadline or with any parent, for as long as it runs. */
export async function within<T>(
  deadline: Deadline,
  parents: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
) {
  for (const parent of parents) parent?.throwIfAborted();
  const own = new AbortController();
  const cancel = () => own.abort();
  const disarm = deadline(() => own.abort(new Error('the request timed out')));
  for (const parent of parents) parent?.addEventListener('abort', cancel);
  try {
    return await work(own.signal);
  } finally {
    disarm();
    for (const parent of parents) parent?.removeEventListener('abort', cancel);
  }
}

export function announce({ method }: Json, listener: Listener) {
  if (method === 'notifications/tools/list_changed') listener.changed('tools');
  if (method === 'notifications/prompts/list_changed') listener.changed('prompts');
  if (method !== 'notifications/resources/list_changed') return;
  listener.changed('resources');
  listener.changed('resourceTemplates');
}

export async function follow(stream: AsyncIterable<Json>, hear: (message: Json) => void) {
  for await (const message of stream) hear(message);
}
