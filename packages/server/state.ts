import { sleep } from '#clock';
import {
  LISTS,
  LIST_KINDS,
  META,
  UsageError,
  WIRE_TRAITS,
  actionsOf,
  isObject,
  listChangedMethod,
  listingsOf,
  needsTask,
  type Change,
  type History,
  type JsonObject,
  type ListKind,
  type Restart,
  type Scenario,
  type VersionEvent,
} from '#model';
import type { Refunds } from './refunds.js';
import { Catalog } from './catalog.js';
import { HandlerTable } from './handler-table.js';
import type { Pending, Request, Session } from './link.js';
import { Triggers } from './triggers.js';

const SPLIT_PAUSE_MS = 4;
const BASE_BUDGET = 2500;
const BUDGET_PER_PAGE = 10;

/** What one fake server holds, whatever the wire and the number of connections. */
export class ServerState {
  readonly catalogs = new Map<ListKind, Catalog>();
  readonly sessions = new Set<Session>();
  readonly triggers: Triggers;
  readonly capabilities: JsonObject;
  readonly offersTasks: boolean;
  /** Requests by method since the driver's last step, or the last refund. */
  readonly spent = new Map<string, number>();
  readonly taskResults = new Map<string, JsonObject>();
  readonly pending = new Set<Pending>();
  /** By id: what takes the client's answer to a request of the server's own. */
  readonly asked = new Map<string, { session: Session; take(answer?: JsonObject): void }>();
  /** Each is called after every reply. */
  readonly replyListeners = new Set<() => void>();
  requestsSent = 0;
  restarts = 0;
  /** Whether each message of the client goes into the history. */
  recordsMessages = false;
  serverInfo: JsonObject;
  budget: number;
  /** Set where nothing renews the budget. */
  refunds: Refunds | undefined;
  /** The result that the driver wants the next calls to get, whichever tool they name. */
  armed: JsonObject | undefined;
  /** Called as each list request arrives, with its number within the step. */
  onListRequest: ((list: ListKind, count: number) => void) | undefined;

  /** Waits between the two parts of a split frame, so that the first is read by itself. */
  pauseFrame = (): Promise<void> => sleep(SPLIT_PAUSE_MS);
  /** Waits for a scripted delay. */
  sleep: (ms: number, signal: AbortSignal) => Promise<void> = sleep;
  /** If set, it is given the means to serve each list request, and does so when it sees fit. */
  delay: ((serve: () => void) => void) | undefined;

  private hasAnnounced = false;

  constructor(
    readonly script: Scenario,
    readonly history: History,
    readonly server: number,
    onVersion?: (version: VersionEvent) => void,
    readonly handlers = new HandlerTable(script),
  ) {
    const listings = listingsOf(script);
    const pages = listings.reduce((sum, { listing }) => sum + listing.pages.length, 0);
    this.budget = script.budget ?? BASE_BUDGET + BUDGET_PER_PAGE * pages;
    this.triggers = new Triggers(script);
    const name = server === 0 ? 'pagewalk' : `pagewalk-${server + 1}`;
    this.serverInfo = (script.serverInfo as JsonObject | undefined) ?? { name, version: '1.0.0' };
    this.offersTasks = listings.some(({ listing }) =>
      listing.pages.some(({ items }) => items.some((item) => isObject(item) && needsTask(item))),
    );
    const capabilities: JsonObject = {};
    for (const list of LIST_KINDS) {
      const listing = script[list];
      if (!listing) continue;
      capabilities[LISTS[list].capability] = { listChanged: true };
      const catalog = new Catalog(list, listing, server, (version) => {
        history.push(version);
        onVersion?.(version);
      });
      this.catalogs.set(list, catalog);
      for (const [token, view] of Object.entries(script.authorizations ?? {})) {
        if (view[list]) catalog.addView(token, view[list]);
      }
    }
    const handles = (method: string): boolean => handlers.has('methods', method);
    const logs = handlers.hasFunctions || actionsOf(script).some((action) => action.do === 'log');
    if (logs || handles('logging/setLevel')) capabilities.logging = {};
    if (handles('completion/complete')) capabilities.completions = {};
    if (handles('resources/subscribe'))
      capabilities.resources = { listChanged: true, subscribe: true };
    this.capabilities = (script.capabilities as JsonObject | undefined) ?? capabilities;
  }

  catalog(list: ListKind): Catalog {
    const catalog = this.catalogs.get(list);
    if (!catalog) throw new UsageError(`the scenario has no ${list} list`);
    return catalog;
  }

  declares(list: ListKind): boolean {
    return this.capabilities[LISTS[list].capability] !== undefined;
  }

  /** The bearer token of a request, if the script cares about tokens. */
  tokenOf(request: Request): string | undefined {
    if (!this.script.authorizations) return undefined;
    return request.exchange.headers?.authorization?.replace(/^Bearer +/i, '');
  }

  /** Makes room in the budget for pages that were not in the script. */
  allowFor(pages: number): void {
    if (this.script.budget === undefined) this.budget += BUDGET_PER_PAGE * pages;
  }

  change(change: Change): void {
    const { list = 'tools', announce = true, cursors = 'live' } = change;
    const catalog = this.catalog(list);
    catalog.publish(change, cursors);
    if (announce === false) return;
    // The reload that this causes may fall into one step with a walk that the driver asked for.
    if (!this.hasAnnounced && this.script.budget === undefined) this.budget *= 2;
    this.hasAnnounced = true;
    this.announce(catalog, announce === true ? 1 : announce);
  }

  /** Forgets a connection, with all that was under way on it. */
  endSession(session: Session, why: 'close' | 'cancelled' = 'close'): void {
    if (!this.sessions.delete(session)) return;
    for (const pending of this.pending) {
      if (pending.request.session === session && !pending.resume) pending.abort(why);
    }
    for (const asked of this.asked.values()) if (asked.session === session) asked.take();
  }

  /** Breaks off every connection. Nothing is announced, since nobody is left to hear it. */
  restart(next: Restart): void {
    const lists = LIST_KINDS.filter((list) => next[list]).map((list) => this.catalog(list));
    const exchanges = [...this.pending].map(({ request }) => request.exchange);
    for (const pending of this.pending) pending.abort('reconnect');
    for (const session of this.sessions) {
      if (session.channel) exchanges.push(session.channel);
      for (const { exchange } of session.subscriptions.values()) exchanges.push(exchange);
      this.endSession(session);
    }
    for (const exchange of exchanges) exchange.hangUp();
    this.restarts++;
    this.taskResults.clear();
    this.history.push({ type: 'restarted', server: this.server });
    if (next.serverInfo) this.serverInfo = next.serverInfo as JsonObject;
    for (const catalog of this.catalogs.values()) catalog.expireCursors();
    for (const catalog of lists) catalog.publish(next[catalog.list]!, 'expire');
  }

  private announce({ list, current }: Catalog, count: number): void {
    const method = listChangedMethod(list);
    const { capability } = LISTS[list];
    const offered = this.capabilities[capability];
    const declared = isObject(offered) && offered.listChanged === true;
    const send = ({ wire }: Session, channel: Session['channel'], message: JsonObject): void => {
      const { server } = this;
      const { version } = current;
      const ordered = !WIRE_TRAITS[wire].notifiesApart;
      this.history.push({ type: 'notification', server, list, version, count, ordered, declared });
      for (let sent = 0; sent < count; sent++) channel?.send(message);
    };
    for (const session of this.sessions) {
      if (session.initialized && session.channel) {
        send(session, session.channel, { jsonrpc: '2.0', method });
      }
      for (const [id, { filter, exchange }] of session.subscriptions) {
        if (filter[`${capability}ListChanged`] !== true) continue;
        const params = { _meta: { [META.subscriptionId]: id } };
        send(session, exchange, { jsonrpc: '2.0', method, params });
      }
    }
  }
}
