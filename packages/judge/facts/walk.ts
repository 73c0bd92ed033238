import type { FailureReason, Item, Json, PageEvent } from '#model';
import type { Version } from './version.js';

/** One list request and what became of it. Every `at` is an index into the history. */
export interface ListRequest {
  at: number;
  cursor: Json | undefined;
  /** The driver asked for this page by itself, so it is no part of a walk. */
  single: boolean;
  /** The driver was waiting for no answer, so the client sent it of its own accord. */
  unasked: boolean;
  page?: PageEvent;
  failure?: FailureReason;
  code?: number | undefined;
  endedAt?: number;
}

export const isLast = ({ next }: PageEvent): boolean => next === undefined || next === null;

/** `null` counts: it is outside the schema, so a client may refuse it. */
export const hasMalformedCursor = ({ next }: PageEvent): boolean =>
  next !== undefined && typeof next !== 'string';

/** An error that the client provoked excuses nothing. */
export const failedByServer = ({ failure }: ListRequest): boolean =>
  failure !== undefined && failure !== 'unknown-cursor';

export const pagesOf = (requests: ListRequest[]): PageEvent[] =>
  requests.flatMap(({ page }) => page ?? []);

/** A request without a cursor, and those that follow it up to the next such request. */
export class Walk {
  readonly requests: ListRequest[] = [];

  constructor(private readonly versionsOfList: Version[]) {}

  /** -1 for the empty walk of a list that was never asked for. */
  get startedAt(): number {
    return this.requests[0]?.at ?? -1;
  }

  get last(): ListRequest | undefined {
    return this.requests.at(-1);
  }

  /** An `open` walk that a later one follows was abandoned. */
  get end(): 'finished' | 'failed' | 'open' {
    const { page, failure } = this.last ?? {};
    return page && isLast(page) ? 'finished' : failure ? 'failed' : 'open';
  }

  get pages(): PageEvent[] {
    return pagesOf(this.requests);
  }

  get items(): Item[] {
    return this.pages.flatMap((page) => page.items);
  }

  /** The versions that its pages are of. */
  get versions(): Version[] {
    const numbers = new Set(this.pages.map((page) => page.version));
    return Array.from(numbers, (number) => this.versionsOfList[number] as Version);
  }
}
