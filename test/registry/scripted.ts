import { onTestFinished } from 'vitest';
import { loadSdk } from '#adapters';
import { META } from '#model';
import { Registry, type RegistryOptions } from '#registry';
import type { Setup } from './harness.js';

export const never = () => new Promise<never>(() => {});

export function refuse(code = -32603): never {
  throw Object.assign(new Error('refused'), { code });
}

/** A server whose answers a test may replace at any time, with no limit on what they hold. */
export class ScriptedServer {
  tools: object[] = [];
  requests: string[] = [];
  subscriptions = new Set<unknown>();
  #modern = false;
  list: (params: any) => any = () => ({ tools: this.tools });
  call: (params: any) => any = () => ({ content: [] });
  listen: () => unknown = () => {};

  readonly transport: any = {
    start: async () => {},
    close: async () => this.transport.onclose?.(),
    send: async (message) => void this.#receive(message),
  };

  count = (method: string) => this.requests.filter((sent) => sent === method).length;

  change(tools: object[]) {
    this.tools = tools;
    const method = 'notifications/tools/list_changed';
    if (!this.#modern) this.#send({ method });
    for (const id of this.subscriptions) this.#send({ method, params: this.#about(id) });
  }

  #about = (id: unknown) => ({ _meta: { 'io.modelcontextprotocol/subscriptionId': id } });

  #send(message: object) {
    this.transport.onmessage?.(JSON.parse(JSON.stringify({ jsonrpc: '2.0', ...message })));
  }

  async #receive({ id, method, params }) {
    await Promise.resolve();
    if (method === 'notifications/cancelled') this.subscriptions.delete(params.requestId);
    if (id === undefined) return;
    this.requests.push(method);
    try {
      const result = await this.#answer(id, method, params);
      const cache = method !== 'tools/call' && { ttlMs: 0, cacheScope: 'private' };
      const modern = this.#modern && { resultType: 'complete', ...cache };
      if (result) this.#send({ id, result: { ...modern, ...result } });
    } catch (error: any) {
      this.#send({ id, error: { code: error.code ?? -32603, message: error.message } });
    }
  }

  async #answer(id: unknown, method: string, params: any) {
    const capabilities = { tools: { listChanged: true } };
    const serverInfo = { name: 'scripted', version: '1' };
    switch (method) {
      case 'initialize':
        return { protocolVersion: params.protocolVersion, capabilities, serverInfo };
      case 'server/discover':
        this.#modern = true;
        return {
          supportedVersions: ['2026-07-28'],
          capabilities,
          _meta: { [META.serverInfo]: serverInfo },
        };
      case 'subscriptions/listen':
        await this.listen();
        this.subscriptions.add(id);
        return this.#send({
          method: 'notifications/subscriptions/acknowledged',
          params: { ...this.#about(id), notifications: params.notifications },
        });
      case 'tools/list':
        return this.list(params ?? {});
      case 'tools/call':
        return this.call(params);
      default:
        return {};
    }
  }
}

export async function connectScripted(tools: object[], { modern, generation }: Setup = {}) {
  const sdk = await loadSdk(modern ? 'v2' : generation);
  const server = Object.assign(new ScriptedServer(), { tools });
  const negotiation = modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const client = new sdk.Client({ name: 'test', version: '1' }, { ...negotiation });
  await client.connect(server.transport);
  return { server, client };
}

/** A registry over a real SDK client that is connected to a scripted server. */
export async function scripted(tools: object[], options: RegistryOptions = {}, setup?: Setup) {
  const { server, client } = await connectScripted(tools, setup);
  const registry = new Registry(client, options);
  onTestFinished(async () => {
    await registry.close();
    await client.close();
  });
  return { server, client, registry };
}
