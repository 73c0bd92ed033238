import { type Alarm, ignore, type Json, Peer, RpcError, type Wire } from './peer.js';

export const LISTS = {
  tools: { method: 'tools/list', family: 'tools', key: 'name' },
  prompts: { method: 'prompts/list', family: 'prompts', key: 'name' },
  resources: { method: 'resources/list', family: 'resources', key: 'uri' },
  resourceTemplates: {
    method: 'resources/templates/list',
    family: 'resources',
    key: 'uriTemplate',
  },
} as const;
export type Kind = keyof typeof LISTS;
export interface SessionOptions {
  alarm: Alarm;
  dualEra?: boolean;
}

const MODERN = '2026-07-28';
const LEGACY = ['2025-11-25', '2025-06-18'];
const FAMILIES = ['tools', 'prompts', 'resources'];
const clientInfo = { name: 'plain-rpc', version: '1.0.0' };
const _meta = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': clientInfo,
};

/** One MCP connection: its era, its capabilities and the changes announced on it. */
export class Session {
  readonly peer: Peer;
  modern = false;
  onChange: (family: string) => void = ignore;
  protected listenId?: number;
  private capabilities: Json = {};
  private readonly changes = new Map<string, number>();
  private acknowledged = ignore;

  constructor(
    wire: Wire,
    private readonly options: SessionOptions,
  ) {
    this.peer = new Peer(wire, options.alarm);
    this.peer.onNotification = (method, params) => this.hear(method, params);
  }

  get closed() {
    return this.peer.ended.aborted;
  }
  offers = (kind: Kind) => Boolean(this.capabilities[LISTS[kind].family]);
  /** How many changes of this list the server has announced. */
  epoch = (kind: Kind) => this.changes.get(LISTS[kind].family) ?? 0;

  async open() {
    try {
      await this.peer.start();
      this.modern = this.options.dualEra === true && (await this.discover());
      await (this.modern ? this.listen() : this.initialize());
    } catch (error) {
      await this.peer.close();
      throw error;
    }
  }

  async request(method: string, params: Json) {
    const result = await this.peer.request(method, this.modern ? { ...params, _meta } : params);
    if (this.modern && (result.resultType ?? 'complete') !== 'complete')
      throw new Error('unsupported resultType');
    return result;
  }

  protected isOurSubscription(id: unknown) {
    return id === this.listenId;
  }

  private async discover() {
    try {
      const found = await this.peer.request('server/discover', { _meta });
      this.capabilities = found.capabilities ?? {};
      return found.supportedVersions?.includes(MODERN) === true;
    } catch (error) {
      const refused = error instanceof RpcError && error.code === -32022;
      if (refused && !LEGACY.some((version) => error.data?.supported?.includes(version)))
        throw error;
      return false;
    }
  }

  private async initialize() {
    const hello = await this.request('initialize', {
      protocolVersion: LEGACY[0],
      capabilities: {},
      clientInfo,
    });
    if (!LEGACY.includes(hello.protocolVersion))
      throw new Error(`unsupported revision ${hello.protocolVersion}`);
    this.capabilities = hello.capabilities ?? {};
    await this.peer.post({ method: 'notifications/initialized' });
  }

  /** Without an acknowledgement the session goes on, and `ttlMs` alone keeps its lists fresh. */
  private async listen() {
    const wanted = FAMILIES.filter((family) => this.capabilities[family]?.listChanged);
    if (wanted.length === 0) return;
    const notifications = Object.fromEntries(
      wanted.map((family) => [`${family}ListChanged`, true]),
    );
    this.listenId = this.peer.newId();
    await new Promise<void>((resolve) => {
      const disarm = this.options.alarm(resolve);
      this.acknowledged = () => {
        disarm();
        resolve();
      };
      this.peer.ended.addEventListener('abort', this.acknowledged);
      void this.peer.post({
        id: this.listenId,
        method: 'subscriptions/listen',
        params: { notifications, _meta },
      });
    });
  }

  private hear(method: string, params: Json) {
    if (method === 'notifications/subscriptions/acknowledged') return this.acknowledged();
    const family = FAMILIES.find((name) => method === `notifications/${name}/list_changed`);
    if (!family || this.closed) return;
    if (
      this.modern &&
      !this.isOurSubscription(params._meta?.['io.modelcontextprotocol/subscriptionId'])
    )
      return;
    this.changes.set(family, (this.changes.get(family) ?? 0) + 1);
    this.onChange(family);
  }
}
