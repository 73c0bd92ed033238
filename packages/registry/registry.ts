import { ERROR_CODES, LIST_KINDS, UsageError, isObject, type Json, type ListKind } from '#model';
import { Budget } from './budget.js';
import {
  callableTool,
  checkArguments,
  checkResult,
  resultValidator,
  type ToolResult,
} from './call.js';
import { tell, warnOfExcluded } from './callbacks.js';
import { capabilityOf, runsToolsAsTasks } from './capabilities.js';
import { buildCatalog, type Catalog, type CatalogEntry, type Definition } from './catalog.js';
import { rawRequest, type RegistryClient, type RequestOptions } from './client.js';
import { diffCatalogs, type CatalogDiff } from './diff.js';
import { IncompleteCatalogError, ToolCallError, WalkFailure } from './errors.js';
import { gatherEvidence, type Decision, type Evidence } from './evidence.js';
import { headersFor } from './headers.js';
import { limitsFrom, type Limits } from './limits.js';
import { ListState } from './list-state.js';
import { fetchPage, withNames, type Page } from './page.js';
import { emptyWalk, walkList } from './walk.js';
import { Watcher } from './watcher.js';

export interface RegistryOptions extends Partial<Limits> {
  /** Asked before a list that differs replaces the one in use. `false` keeps the old one. */
  approve?(diff: CatalogDiff): boolean | Promise<boolean>;
  /** The server has announced a change. Called once for a burst; `list` then has the news. */
  onStale?(kind: ListKind): unknown;
  /** Told of items that are newly left out, with the reasons. Default: a warning of the process. */
  onExcluded?(reasons: Map<string, string>, kind: ListKind): unknown;
  /** Whether `call` holds arguments to the `inputSchema`. Default: `true`. */
  validateArguments?: boolean;
  /** The SDK and its version, for the evidence. A client does not know its own. */
  sdk?: string;
}

export interface Cancellable {
  signal?: AbortSignal | undefined;
}

export interface CallOptions extends Cancellable {
  /** For the call and any walk that it waits for. Default: the SDK's, and that of the walk. */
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
      const state: ListState = new ListState(kind, this.#limits, {
        discover: (budget) => this.#discover(state, budget),
        approve: options.approve?.bind(options),
        onStale: async () => {
          // Outside the transport's receive loop.
          await Promise.resolve();
          return (
            this.#closed || !client.transport || tell('onStale', () => options.onStale?.(kind))
          );
        },
        onExcluded: (reasons) =>
          void tell('onExcluded', () =>
            options.onExcluded ? options.onExcluded(reasons, kind) : warnOfExcluded(reasons, kind),
          ),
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
    return definitionsOf(
      state.isFresh ? state.catalog : await state.update(this.#patience(signal)),
    );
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
    if (state.isInsideApprove) {
      throw new UsageError('Registry: approve cannot refresh the list that it is asked about');
    }
    const before = state.catalog;
    state.epoch++;
    return diffCatalogs(kind, before, await state.update(this.#patience(signal)));
  }

  /** Fetches one page by itself. The registry stays as it is. */
  async page(kind: ListKind, cursor?: string, { signal }: Cancellable = {}): Promise<Page> {
    const state = this.#connectedState(kind);
    const budget = new Budget(this.#limits, signal ?? new AbortController().signal);
    try {
      const page = await fetchPage(this.#client, kind, cursor, budget, 'the page');
      return withNames(page, kind, 'the page');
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
    const state = this.#connectedState('tools');
    // What is checked must be what the wire carries.
    const sent = JSON.parse(JSON.stringify(args)) as Json;
    const budget = this.#patience(signal, timeoutMs);
    const attempt = (catalog: Catalog): Promise<ToolResult> => {
      const timeout = timeoutMs === undefined ? undefined : budget.timerMs;
      return this.#send(catalog, name, sent, { signal, timeout });
    };
    const catalog = await state.latest(budget);
    try {
      return await attempt(catalog);
    } catch (error) {
      const mismatch = isObject(error) && error.code === ERROR_CODES.headerMismatch;
      if (!mismatch || !this.#isModern || this.#closed) throw error;
      // The tool has not run, and its schema may ask for other headers by now.
      state.doubt(catalog);
      return attempt(await state.latest(budget));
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
    for (const state of this.#lists.values()) state.close();
    await this.#watcher.close();
  }

  get #isModern(): boolean {
    return this.#client.getProtocolEra?.() === 'modern';
  }

  get #mirrorsHeaders(): boolean {
    return this.#isModern && this.#client.transport?.hasPerRequestStream === true;
  }

  /** How long one caller waits. A discovery has a budget of its own. */
  #patience(signal = new AbortController().signal, timeoutMs = Infinity): Budget {
    return new Budget(limitsFrom({ timeoutMs }), signal);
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

  async #discover(state: ListState, budget: Budget): Promise<Catalog> {
    const { kind, catalog: previous } = state;
    const client = this.#client;
    // Without this, a client that is not connected would seem to have a server without lists.
    if (!client.transport || !client.getServerCapabilities()) {
      throw new WalkFailure('page-failed', 'the client is not connected');
    }
    await this.#watcher.subscribe(budget);
    const walk = capabilityOf(client, kind)
      ? await walkList({ client, kind, epoch: () => state.epoch }, budget)
      : emptyWalk(state.epoch);
    return buildCatalog(walk, { kind, previous, mirrorsHeaders: this.#mirrorsHeaders }, budget);
  }

  async #send(
    catalog: Catalog,
    name: string,
    args: Json,
    options: RequestOptions,
  ): Promise<ToolResult> {
    const client = this.#client;
    let tool: CatalogEntry | undefined;
    try {
      tool = callableTool(catalog, name, runsToolsAsTasks(client));
      const validate = resultValidator(tool);
      if (this.#options.validateArguments !== false) checkArguments(tool, args);
      const { inputSchema } = tool.definition;
      const headers = this.#mirrorsHeaders ? headersFor(inputSchema, args) : undefined;
      const params = { name, arguments: args };
      const result = await rawRequest(client, 'tools/call', params, { ...options, headers });
      this.#record(name, checkResult(name, validate, result), tool);
      return result as ToolResult;
    } catch (error) {
      if (error instanceof ToolCallError) this.#record(name, error.reason, tool);
      throw error;
    }
  }

  #record(tool: string, outcome: Decision['outcome'], entry: CatalogEntry | undefined): void {
    this.#decisions.push({ tool, outcome, ...(entry && { digests: entry.digests }) });
    if (this.#decisions.length > DECISIONS_KEPT) this.#decisions.shift();
  }
}
