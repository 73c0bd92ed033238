import type { Failure, Incoming, Json } from '../types.js';

export const failure = (message: string, details: Partial<Failure>): Failure =>
  Object.assign(new Error(message), details);

export async function drain(reply: Incoming) {
  let text = '';
  for await (const part of reply.text) text += part;
  return text;
}

/** The JSON-RPC messages of a body. An event that the stream leaves unfinished is discarded. */
export async function* messages(reply: Incoming): AsyncGenerator<Json> {
  if (!reply.header('content-type')?.includes('text/event-stream'))
    return yield JSON.parse(await drain(reply));
  let rest = '';
  let data = '';
  for await (const part of reply.text) {
    const lines = (rest + part).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop()!;
    for (const line of lines) {
      if (line.startsWith('data:')) data += `${line.slice(5)}\n`;
      if (line !== '') continue;
      if (data.trim()) yield JSON.parse(data);
      data = '';
    }
  }
}

export async function accepted(reply: Incoming) {
  if (reply.status >= 200 && reply.status < 300) return reply;
  const error = await drain(reply)
    .then((text) => JSON.parse(text).error)
    .catch(() => undefined);
  const after = reply.header('retry-after') ?? '';
  const retryAfterMs =
    (/^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()) || 0;
  throw failure(error?.message ?? `HTTP ${reply.status}`, {
    status: reply.status,
    code: error?.code,
    retryAfterMs,
  });
}

export async function resultOf(
  reply: Incoming,
  id: number,
  hear: (message: Json) => void,
): Promise<Json> {
  for await (const message of messages(await accepted(reply))) {
    if (message.method) hear(message);
    else if (message.id !== id) continue;
    else if (message.error) throw failure(message.error.message, { code: message.error.code });
    else if (typeof message.result === 'object' && message.result) return message.result;
  }
  throw new Error('the reply ended without a result');
}
