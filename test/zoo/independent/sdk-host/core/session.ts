import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Item, Json, Kind, Server } from './types.js';

export type Page = { items: Item[]; next?: string };

export const hasCode = (error: unknown, code: number) =>
  error instanceof McpError && error.code === code;

/** One connection: single pages, raw calls, and a count of the changes to each list. */
export class Session {
  readonly versions = { tools: 0, prompts: 0, resources: 0, resourceTemplates: 0 };
  private readonly client = new Client({ name: 'agent-host', version: '1.0.0' });
  private readonly lifetime = new AbortController();
  readonly ended = this.lifetime.signal;
  onToolsChanged?: () => void;

  constructor(private readonly timeout: number) {
    this.client.onclose = () => this.lifetime.abort();
  }

  watch(): this {
    this.client.fallbackNotificationHandler = async ({ method }) => {
      if (method === 'notifications/prompts/list_changed') this.versions.prompts++;
      if (method === 'notifications/resources/list_changed') {
        this.versions.resources++;
        this.versions.resourceTemplates++;
      }
      if (method === 'notifications/tools/list_changed') {
        this.versions.tools++;
        if (!this.ended.aborted) this.onToolsChanged?.();
      }
    };
    return this;
  }

  async connect(server: Server): Promise<this> {
    await this.client.connect(server.transport(), { timeout: this.timeout });
    return this;
  }

  get runsTasks(): boolean {
    return this.client.getServerCapabilities()?.tasks?.requests?.tools?.call !== undefined;
  }

  async page(kind: Kind, cursor?: string, signal?: AbortSignal): Promise<Page> {
    const feature = kind === 'resourceTemplates' ? 'resources' : kind;
    if (!this.client.getServerCapabilities()?.[feature]) return { items: [] };
    const method = kind === 'resourceTemplates' ? 'resources/templates/list' : `${kind}/list`;
    let result: Json;
    try {
      result = await this.request(method, cursor === undefined ? {} : { cursor }, signal);
    } catch (error) {
      // One capability covers resources and templates, and many servers have only one of them.
      const optional = feature === 'resources' && cursor === undefined;
      if (optional && hasCode(error, ErrorCode.MethodNotFound)) return { items: [] };
      throw error;
    }
    const items = result[kind];
    const next = result.nextCursor ?? undefined;
    const required = ['name', identity[kind]];
    if (
      !Array.isArray(items) ||
      items.some((item) => required.some((key) => typeof item?.[key] !== 'string'))
    )
      throw new Error(`${method}: malformed items`);
    if (next !== undefined && typeof next !== 'string')
      throw new Error(`${method}: malformed cursor`);
    return { items, next };
  }

  /** The SDK never lets go of a signal, so each request gets one that cannot fire after its reply. */
  async request(method: string, params: Json, signal?: AbortSignal): Promise<Json> {
    signal?.throwIfAborted();
    const own = new AbortController();
    const forward = () => own.abort(signal?.reason);
    signal?.addEventListener('abort', forward);
    try {
      return await this.client.request({ method, params }, ResultSchema, {
        timeout: this.timeout,
        signal: own.signal,
      });
    } finally {
      signal?.removeEventListener('abort', forward);
    }
  }

  async close(): Promise<void> {
    this.lifetime.abort();
    await this.client.close();
  }
}

export const identity = {
  tools: 'name',
  prompts: 'name',
  resources: 'uri',
  resourceTemplates: 'uriTemplate',
} as const;

export const open = (server: Server, timeout: number) =>
  new Session(timeout).watch().connect(server);
