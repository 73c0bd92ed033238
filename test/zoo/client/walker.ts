import { ERROR_CODES, LISTS, LIST_KINDS, META, isObject, listChangedMethod } from '#model';
import type { Endpoint, ListKind } from '#model';
import { RpcError, type Message } from '../rpc/channel.js';
import { Session, type Route } from '../rpc/session.js';

export interface Page {
  /** The cursor that fetched it. */
  cursor: unknown;
  items: Message[];
  next: unknown;
  /** Infinity without a positive `ttlMs`. */
  expiresAt: number;
  serverInfo: unknown;
}

/** One pass over a list, on one session. */
export interface Walk {
  kind: ListKind;
  session: Session;
  /** How often the list had been invalidated when the walk began. */
  asOf: number;
  pages: Page[];
  /** Shared with the restarts of this walk. */
  spent: { requests: number; failures: number };
}

export class MalformedPage extends Error {}
export class BoundReached extends Error {}
export class PagesCycle extends Error {}
export class ChangedMidWalk extends Error {}

export function hasCode(error: unknown, code: number): boolean {
  return error instanceof RpcError && error.code === code;
}

export function identityOf(kind: ListKind, item: Message): string {
  return item[LISTS[kind].identity];
}

/** The lowest layer of a right client: it keeps a session open and reads whole lists. */
export class Walker {
  /** Two walks in one step stay within the server's budget of 2,500. */
  protected maxRequests = 1_240;
  protected maxFailures = 3;
  protected closed = false;
  protected readonly invalidations = { tools: 0, prompts: 0, resources: 0, resourceTemplates: 0 };
  private current: { session: Session; opened: Promise<void> } | undefined;

  constructor(
    protected readonly endpoint: Endpoint,
    protected readonly route: Route,
  ) {}

  async connect(): Promise<void> {
    await this.session();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.current?.session.close();
  }

  /** The open session, or a new one if that was lost. */
  protected async session(): Promise<Session> {
    if (this.closed) throw new Error('the client is closed');
    if (!this.current || this.current.session.lost) {
      void this.current?.session.close();
      const session = this.newSession();
      session.onNotification = (method) => this.onNotification(method);
      this.current = { session, opened: session.open() };
    }
    const { session, opened } = this.current;
    await opened;
    return session;
  }

  protected newSession(): Session {
    return new Session(this.endpoint, this.route);
  }

  protected onNotification(method: string): unknown {
    const changed = LIST_KINDS.filter((kind) => listChangedMethod(kind) === method);
    return changed.forEach((kind) => this.onListChanged(kind));
  }

  protected onListChanged(kind: ListKind): void {
    this.invalidations[kind]++;
  }

  /** Reads a whole list, from the top again whenever `shouldRestart` says so. */
  protected async walk(kind: ListKind, spent = { requests: 0, failures: 0 }): Promise<Walk> {
    for (;;) {
      const asOf = this.invalidations[kind];
      const walk: Walk = { kind, session: await this.session(), asOf, pages: [], spent };
      try {
        if (this.isDeclared(walk)) await this.readPages(walk);
        return walk;
      } catch (error) {
        if (this.meansNoList(error, walk)) return walk;
        if (error instanceof BoundReached || !this.shouldRestart(error, walk)) throw error;
      }
    }
  }

  protected isDeclared({ session, kind }: Walk): boolean {
    return session.capabilities[LISTS[kind].capability] !== undefined;
  }

  /** One capability covers resources and templates, and a server may have only one of them. */
  protected meansNoList(error: unknown, { kind, pages }: Walk): boolean {
    const shared = LISTS[kind].capability === 'resources';
    return shared && pages.length === 0 && hasCode(error, ERROR_CODES.methodNotFound);
  }

  protected shouldRestart(error: unknown, walk: Walk): boolean {
    if (this.isOutdated(walk)) return true;
    const expired = walk.pages.length > 0 && hasCode(error, ERROR_CODES.invalidParams);
    return (expired || walk.session.lost !== undefined) && ++walk.spent.failures < this.maxFailures;
  }

  protected isOutdated({ kind, asOf }: Walk): boolean {
    return asOf !== this.invalidations[kind];
  }

  protected async readPages(walk: Walk): Promise<void> {
    let cursor: unknown;
    do {
      const page = await this.fetchPage(walk, cursor);
      if (this.isOutdated(walk)) throw new ChangedMidWalk('the list changed during the walk');
      this.addPage(walk, page);
      cursor = this.nextCursor(page, walk);
    } while (cursor !== undefined);
  }

  protected async fetchPage(walk: Walk, cursor: unknown): Promise<Page> {
    if (++walk.spent.requests > this.maxRequests) throw new BoundReached('the list does not end');
    const askedAt = performance.now();
    const result = await this.requestPage(walk, cursor);
    const { ttlMs } = result;
    return {
      cursor,
      items: this.itemsOf(result, walk.kind),
      next: result.nextCursor,
      expiresAt: walk.session.modern && ttlMs > 0 ? askedAt + ttlMs : Infinity,
      serverInfo: result._meta?.[META.serverInfo],
    };
  }

  protected requestPage({ session, kind }: Walk, cursor: unknown): Promise<Message> {
    return session.request(LISTS[kind].method, cursor === undefined ? {} : { cursor });
  }

  protected itemsOf(result: Message, kind: ListKind): Message[] {
    const items: unknown = result[kind];
    const isItem = (item: unknown): boolean =>
      isObject(item) && typeof identityOf(kind, item) === 'string';
    if (Array.isArray(items) && items.every(isItem)) return items;
    throw new MalformedPage(`the page has no list of ${kind}`);
  }

  protected addPage(walk: Walk, page: Page): void {
    walk.pages.push(page);
  }

  protected nextCursor({ next }: Page, _walk: Walk): unknown {
    if (typeof next === 'string') return next;
    if (next === undefined || next === null) return undefined;
    throw new MalformedPage('the cursor is not a string');
  }
}

/** Whether the walk already has this page: the same items, leading to the same cursor. */
export function hasPage(walk: Walk, { items, next }: Page): boolean {
  const isSame = (page: Page): boolean =>
    page.next === next && JSON.stringify(page.items) === JSON.stringify(items);
  return items.length > 0 && walk.pages.some(isSame);
}
