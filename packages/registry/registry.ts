import { LIST_KINDS, UsageError, jsonCopy, type ListKind } from '#model';
import { Budget } from './budget.js';
import { callableTool, checkArguments, checkResult, type ToolResult } from './call.js';
import { capabilityOf } from './capabilities.js';
import { buildCatalog, type Catalog, type CatalogEntry, type Definition } from './catalog.js';
import { rawRequest, type RegistryClient } from './client.js';
import { diffCatalogs, type CatalogDiff } from './diff.js';
import { IncompleteCatalogError, ToolCallError, WalkFailure } from './errors.js';
import { gatherEvidence, type Decision, type Evidence } from './evidence.js';
import { headersFor } from './headers.js';
import { limitsFrom, type Limits } from './limits.js';
import { ListState } from './list-state.js';
import { fetchPage, type Page } from './page.js';
import { emptyWalk, walkList } from './walk.js';
import { Watcher } from './watcher.js';

export interface RegistryOptions extends Partial<Limits> {
  /** Asked before a list that differs replaces the one in use. `false` keeps the old one. */
  approve?(diff: CatalogDiff): boolean | Promise<boolean>;
  /** The server has announced a change. Called once for a burst; `list` then has the news. */
  onStale?(kind: ListKind): unknown;
  /** Whether `call` holds arguments to the `inputSchema`. Default: `true`. */
  validateArguments?: boolean;
  /** The SDK and its version, for the evidence. A client does not know its own. */
  sdk?: string;
}

export interface Cancellable {
  signal?: AbortSignal | undefined;
}

export interface CallOptions extends Cancellable {
  /** Default: the SDK's. */
  timeoutMs?: number | undefined;
}

const DECISIONS_KEPT = 1000;

const definitionsOf = (catalog: Catalog | undefined): Definition[] =>
  Array.from(catalog?.entries.values() ?? [], ({ definition }) => definition);

/** Complete lists and validated calls over a connected SDK v1 or v2 client. */
export class Registry {
  readonly #client: RegistryClient;
  readonly #options: RegistryOptions;
  readonly #limits: Limits;
  readonly #watcher: Watcher;
  readonly #lists = new Map<ListKind, ListState>();
  readonly #decisions: Decision[] = [];
  #closed = false;

  constructor(client: RegistryClient, options: RegistryOptions = {}) {
    this.#client = client;
    this.#options = options;
    this.#limits = limitsFrom(options);
    for (const kind of LIST_KINDS) {
      const state: ListState = new ListState(kind, {
        discover: (signal) => this.#discover(state, signal),
        approve: (diff) => (options.approve ? options.approve(diff) : true),
        // Outside the transport's receive loop.
        onStale: () =>
          queueMicrotask(() => {
            if (!this.#closed) options.onStale?.(kind);
          }),
      });
      this.#lists.set(kind, state);
    }
    this.#watcher = new Watcher(client, (kind, announced) => {
      if (announced) this.#state(kind).announce();
      else this.#state(kind).epoch++;
    });
  }

  /** The whole list: the one in use while all its pages are fresh, else from a new walk. */
  async list(kind: ListKind = 'tools', { signal }: Cancellable = {}): Promise<Definition[]> {
    const state = this.#connectedState(kind);
    return definitionsOf(state.isFresh ? state.catalog : await state.update(signal));
  }

  /** The last complete list, without waiting. It is empty before the first. */
  peek(kind: ListKind = 'tools'): Definition[] {
    return definitionsOf(this.#state(kind).catalog);
  }

  /** What the server listed and the registry left out, with the reason for each. */
  excluded(kind: ListKind = 'tools'): Map<string, string> {
    return new Map(this.#state(kind).catalog?.excluded);
  }

  /** Walks the list from the top, however fresh it is, and tells what changed. */
  async refresh(kind: ListKind = 'tools', { signal }: Cancellable = {}): Promise<CatalogDiff> {
    const state = this.#connectedState(kind);
    const before = state.catalog;
    state.epoch++;
    return diffCatalogs(kind, before, await state.update(signal));
  }

  /** Fetches one page by itself. The registry stays as it is. */
  async page(kind: ListKind, cursor?: string, { signal }: Cancellable = {}): Promise<Page> {
    const state = this.#connectedState(kind);
    const budget = new Budget(this.#limits, signal ?? new AbortController().signal);
    try {
      return await fetchPage(this.#client, kind, cursor, budget, 'the page');
    } catch (error) {
      if (!(error instanceof WalkFailure)) throw error;
      throw new IncompleteCatalogError(kind, error, state.catalog !== undefined);
    }
  }

  /** Calls a listed tool, and holds its arguments and its result to its schemas. */
  async call(
    name: string,
    args: Record<string, unknown> = {},
    { signal, timeoutMs }: CallOptions = {},
  ): Promise<ToolResult> {
    const catalog = await this.#toolsForCall(signal);
    let tool: CatalogEntry | undefined;
    try {
      tool = callableTool(catalog, name);
      // What is checked must be what the wire carries.
      const sent = jsonCopy(args) ?? null;
      if (this.#options.validateArguments !== false) checkArguments(tool, sent);
      const result = await rawRequest(
        this.#client,
        'tools/call',
        { name, arguments: sent },
        {
          signal,
          timeout: timeoutMs,
          headers: this.#mirrorsHeaders ? headersFor(tool.definition.inputSchema, sent) : undefined,
        },
      );
      this.#record(name, checkResult(tool, result), tool);
      return result as ToolResult;
    } catch (error) {
      if (error instanceof ToolCallError) this.#record(name, error.reason, tool);
      throw error;
    }
  }

  /** Counts, digests and decisions. Names and definitions appear only with `content`. */
  evidence({ content = false }: { content?: boolean } = {}): Evidence {
    const server = this.#client.getServerVersion();
    return {
      sdk: this.#options.sdk,
      server: server && { name: server.name, version: server.version },
      revision: this.#client.getNegotiatedProtocolVersion?.(),
      ...gatherEvidence([...this.#lists.values()], this.#decisions, content),
    };
  }

  /** Cancels running walks and stops listening. The client stays open. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const state of this.#lists.values()) state.cancel();
    await this.#watcher.close();
  }

  get #mirrorsHeaders(): boolean {
    const modern = this.#client.getProtocolEra?.() === 'modern';
    return modern && this.#client.transport?.hasPerRequestStream === true;
  }

  #state(kind: ListKind): ListState {
    const state = this.#lists.get(kind);
    if (state) return state;
    throw new UsageError(`Registry: no list "${kind}"; there are ${LIST_KINDS.join(', ')}`);
  }

  #connectedState(kind: ListKind): ListState {
    if (this.#closed) throw new UsageError('Registry: it has been closed');
    this.#watcher.attach();
    return this.#state(kind);
  }

  async #discover(state: ListState, signal: AbortSignal): Promise<Catalog> {
    const { kind, catalog: previous } = state;
    const client = this.#client;
    // Without this, a client that is not connected would seem to have a server without lists.
    if (!client.transport || !client.getServerCapabilities()) {
      throw new WalkFailure('page-failed', 'the client is not connected');
    }
    const budget = new Budget(this.#limits, signal);
    await this.#watcher.subscribe(budget);
    const walk = capabilityOf(client, kind)
      ? await walkList({ client, kind, epoch: () => state.epoch }, budget)
      : emptyWalk(state.epoch);
    return buildCatalog(walk, { kind, previous, mirrorsHeaders: this.#mirrorsHeaders }, budget);
  }

  /** A call takes up an announced change first. If that fails, the last good list still holds. */
  async #toolsForCall(signal: AbortSignal | undefined): Promise<Catalog> {
    const state = this.#connectedState('tools');
    const { catalog } = state;
    if (!catalog) return state.update(signal);
    return state.hasNews ? state.update(signal).catch(() => catalog) : catalog;
  }

  #record(tool: string, outcome: Decision['outcome'], entry: CatalogEntry | undefined): void {
    this.#decisions.push({ tool, outcome, ...(entry && { digests: entry.digests }) });
    if (this.#decisions.length > DECISIONS_KEPT) this.#decisions.shift();
  }
}
