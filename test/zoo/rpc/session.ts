import { LAST_LEGACY, META, MODERN, type Endpoint, type Wire } from '#model';
import { ConnectionLost, RpcError, type Channel, type Message, type Peer } from './channel.js';
import { headerValue } from './headers.js';
import { openHttp } from './http.js';
import { Lines } from './lines.js';
import { openMemory } from './memory.js';
import { openStdio } from './stdio.js';

export type Era = 'legacy' | 'modern';
export interface Route {
  wire: Wire;
  era: Era;
}

const OPEN = { memory: openMemory, http: openHttp, stdio: openStdio };
const MODERN_META = { [META.protocolVersion]: MODERN, [META.clientCapabilities]: {} };
const ALL_CHANGES = {
  toolsListChanged: true,
  promptsListChanged: true,
  resourcesListChanged: true,
};

/** JSON-RPC over one connection, with the opening of either era. It never reconnects. */
export class Session implements Peer {
  revision: string | undefined;
  capabilities: Message = {};
  lost: Error | undefined;
  onNotification: (method: string) => unknown = () => {};
  protected readonly pending = new Map<
    unknown,
    { resolve(result: Message): void; reject(error: unknown): void }
  >();
  private channel: Channel | undefined;
  private lastId = 0;
  private acknowledge = (): void => {};

  constructor(
    private readonly endpoint: Endpoint,
    private readonly route: Route,
  ) {}

  get modern(): boolean {
    return this.revision === MODERN;
  }

  async open(): Promise<void> {
    this.channel = await OPEN[this.route.wire](this.endpoint, this);
    try {
      if (this.lost) throw this.lost;
      if (this.route.era === 'legacy' || !(await this.discover())) await this.initialize();
      await this.listen();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  request(method: string, params: Message, headers: Record<string, string> = {}): Promise<Message> {
    if (this.lost) return Promise.reject(this.lost);
    const id = this.nextId();
    const full = this.modern ? { ...params, _meta: MODERN_META } : params;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      this.send({ jsonrpc: '2.0', id, method, params: full }, headers).catch(reject);
    });
  }

  async close(): Promise<void> {
    this.lose(new ConnectionLost('the client closed the connection'));
    await this.channel?.close();
  }

  receive(message: Message): void {
    if (message.method === 'notifications/subscriptions/acknowledged') return this.acknowledge();
    if (message.method) return void this.onNotification(message.method);
    const waiting = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.error) waiting?.reject(new RpcError(message.error.code, message.error.message));
    else waiting?.resolve(message.result);
  }

  lose(error: Error): void {
    this.lost ??= error;
    for (const waiting of this.pending.values()) waiting.reject(error);
    this.pending.clear();
  }

  lines(onLine: (line: string) => void): Lines {
    return new Lines(onLine);
  }

  protected nextId(): string | number {
    return this.lastId++;
  }

  protected async discover(): Promise<boolean> {
    this.revision = MODERN;
    const result = await this.request('server/discover', {}).catch(() => undefined);
    if (!result?.supportedVersions?.includes(MODERN)) return false;
    this.capabilities = result.capabilities;
    return true;
  }

  protected async initialize(protocolVersion = LAST_LEGACY): Promise<void> {
    this.revision = undefined;
    const clientInfo = { name: 'zoo', version: '1' };
    const params = { protocolVersion, capabilities: {}, clientInfo };
    const result = await this.request('initialize', params);
    this.revision = result.protocolVersion;
    this.capabilities = result.capabilities;
    await this.send({ jsonrpc: '2.0', method: 'notifications/initialized' }, {});
  }

  protected async listen(): Promise<void> {
    if (!this.modern) return this.channel?.listen?.(this.versionHeader());
    await new Promise<unknown>((resolve) => {
      this.acknowledge = () => resolve(undefined);
      this.request('subscriptions/listen', { notifications: ALL_CHANGES }).then(resolve, resolve);
    });
  }

  private versionHeader(): Record<string, string> {
    return this.revision ? { 'mcp-protocol-version': this.revision } : {};
  }

  private async send(message: Message, given: Record<string, string>): Promise<void> {
    const headers = { ...given, ...this.versionHeader() };
    if (this.modern && this.route.wire === 'http') {
      headers['mcp-method'] = message.method;
      if (message.method === 'tools/call') headers['mcp-name'] = headerValue(message.params.name);
    }
    await this.channel?.send(message, headers);
  }
}
