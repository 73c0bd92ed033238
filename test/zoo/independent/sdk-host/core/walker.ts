import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, identity, type Page, type Session } from './session.js';
import type { Item, Kind } from './types.js';

export type Limits = {
  pages: number;
  items: number;
  restarts: number;
  duplicates: 'refuse' | 'keep-first';
};
export type Listing = { items: Item[]; version: number };

/** A bound was reached; asking again at once would not help. */
export class LimitError extends Error {}

/** Reads one whole version of a list, or throws. */
export class Walker {
  constructor(
    readonly session: Session,
    protected readonly limits: Limits,
  ) {}

  async walk(kind: Kind, signal?: AbortSignal): Promise<Listing> {
    for (let attempt = 0; attempt <= this.limits.restarts; attempt++) {
      const listing = await this.pass(kind, attempt, signal);
      if (listing) return listing;
    }
    throw new Error(`the ${kind} list kept changing while it was read`);
  }

  protected fetch(kind: Kind, cursor?: string, signal?: AbortSignal): Promise<Page> {
    return this.session.page(kind, cursor, signal);
  }

  protected outdated(kind: Kind, version: number, _attempt: number): boolean {
    return this.session.versions[kind] !== version;
  }

  /** Gives nothing if the walk has to start again. */
  private async pass(
    kind: Kind,
    attempt: number,
    signal?: AbortSignal,
  ): Promise<Listing | undefined> {
    const version = this.session.versions[kind];
    const found = new Map<unknown, Item>();
    let page: Page | undefined;
    for (let count = 0; count < this.limits.pages; count++) {
      try {
        page = await this.fetch(kind, page?.next, signal);
      } catch (error) {
        if (count > 0 && hasCode(error, ErrorCode.InvalidParams)) return undefined;
        throw error;
      }
      if (this.outdated(kind, version, attempt)) return undefined;
      for (const item of page.items) {
        const key = item[identity[kind]];
        if (!found.has(key)) found.set(key, item);
        else if (this.limits.duplicates === 'refuse') throw new Error(`${key} is listed twice`);
      }
      if (found.size > this.limits.items)
        throw new LimitError(`more than ${this.limits.items} ${kind}`);
      if (page.next === undefined) return { items: [...found.values()], version };
    }
    throw new LimitError(`more than ${this.limits.pages} pages of ${kind}`);
  }
}
