import { onTestFinished } from 'vitest';
import { META } from '#model';
import { nextTurn } from '#clock';
import { fakeServer } from '#server';

export function started(scenario) {
  const fake = fakeServer(scenario);
  onTestFinished(() => fake.close());
  return fake;
}

export const modernMeta = {
  [META.protocolVersion]: '2026-07-28',
  [META.clientCapabilities]: { roots: {} },
};

/** A client that sends what it is told to, and keeps all that it gets. */
export async function connected(fake, revision = '2025-11-25') {
  const transport = fake.transport();
  const received: any[] = [];
  const methods = new Map();
  const waiting = new Map();
  transport.onmessage = (message) => {
    received.push(message);
    waiting.get(message.id)?.(message);
  };
  const request = (method, params = {}): Promise<any> =>
    new Promise((resolve) => {
      const id = methods.size;
      methods.set(id, method);
      waiting.set(id, resolve);
      void transport.send({
        jsonrpc: '2.0',
        id,
        method,
        params: revision === '2026-07-28' ? { _meta: modernMeta, ...params } : params,
      });
    });
  let opening;
  if (revision === '2026-07-28') {
    opening = await request('server/discover');
    void request('subscriptions/listen', {
      notifications: {
        toolsListChanged: true,
        promptsListChanged: true,
        resourcesListChanged: true,
      },
    });
    await nextTurn();
  } else {
    opening = await request('initialize', {
      protocolVersion: revision,
      capabilities: {},
      clientInfo: { name: 'raw', version: '1' },
    });
    await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  }
  /** A page as its names and cursor, or its error code. */
  const page = async (cursor?) => {
    const { result, error } = await request('tools/list', { cursor });
    return error ? error.code : [result.tools.map((tool) => tool.name).join(''), result.nextCursor];
  };
  return { transport, received, methods, request, page, opening };
}
