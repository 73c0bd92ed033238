import type {
  AskEvent,
  FailureEvent,
  FailureReason,
  Item,
  Json,
  ListKind,
  NotificationEvent,
  PageEvent,
  RequestEvent,
  VersionEvent,
} from '#model';
import { Version } from './version.js';

/** One list request and what became of it. Every `at` is an index into the history. */
export interface Fetch {
  at: number;
  cursor: Json | undefined;
  /** The driver asked for this page by itself, so it is no part of a walk. */
  single: boolean;
  /** The driver was waiting for no answer, so the client sent it of its own accord. */
  unasked: boolean;
  page?: PageEvent;
  failure?: FailureReason;
  endedAt?: number;
}

/** One page of one version, however often it was sent. */
export interface SentPage {
  page: PageEvent;
  /** The cursors that it answered. */
  cursors: (Json | undefined)[];
  firstAt: number;
  /** The time that the driver had let pass when it was last sent. */
  lastClock: number;
}

export const isLast = ({ next }: PageEvent): boolean => next === undefined || next === null;

/** `null` counts: it is outside the schema, so a client may refuse it. */
export const hasMalformedCursor = ({ next }: PageEvent): boolean =>
  next !== undefined && typeof next !== 'string';

export const isFinished = (walk: Fetch[]): boolean => {
  const page = walk.at(-1)?.page;
  return page !== undefined && isLast(page);
};

export const pagesOf = (fetches: Fetch[]): PageEvent[] => fetches.flatMap(({ page }) => page ?? []);

/** Adds an item under a name unless it is there already. */
function file(index: Map<string, Item[]>, name: string, item: Item): void {
  const items = index.get(name);
  if (!items) index.set(name, [item]);
  else if (!items.some(({ key }) => key === item.key)) items.push(item);
}

/** What one server has done with one list so far. */
export class ListLog {
  readonly versions: Version[] = [];
  readonly fetches: Fetch[] = [];
  readonly notifications: (NotificationEvent & { at: number })[] = [];
  /** By page index. */
  readonly sent: SentPage[][] = [];
  readonly servedByMarker = new Map<string, Item[]>();
  readonly servedByIdentity = new Map<string, Item[]>();
  /** The explicit refreshes that resolved, and the version that was current as each began. */
  readonly refreshes: { at: number; version: number }[] = [];
  /** The driver's waits, and the version that was current as each began. */
  readonly waits: { at: number; clock: number; version: number }[] = [];
  readonly pending = new Map<number, Fetch>();
  /** The versions whose last page has been sent. */
  readonly finishedVersions = new Set<number>();
  singleFetches = 0;

  constructor(
    readonly server: number,
    readonly list: ListKind,
  ) {}

  get current(): Version {
    return this.versions.findLast((version) => !version.isView) as Version;
  }

  version(number: number): Version {
    return this.versions[number] as Version;
  }

  addVersion(event: VersionEvent, at: number): void {
    this.versions.push(new Version(event, at));
  }

  addRequest({ request, cursor }: RequestEvent, at: number, asked: AskEvent['op'][]): void {
    const single = asked.includes('page');
    const fetch = { at, cursor, single, unasked: asked.length === 0 };
    this.fetches.push(fetch);
    if (single) this.singleFetches++;
    this.pending.set(request, fetch);
  }

  addFailure({ request, reason }: FailureEvent, at: number): void {
    const fetch = this.end(request, at);
    if (fetch) fetch.failure = reason;
  }

  addPage(page: PageEvent, at: number, clock: number): void {
    const fetch = this.end(page.request, at);
    if (!fetch) return;
    fetch.page = page;
    if (isLast(page)) this.finishedVersions.add(page.version);
    const atIndex = (this.sent[page.index] ??= []);
    const known = atIndex.find((sent) => sent.page.version === page.version);
    if (known) {
      known.lastClock = clock;
      if (!known.cursors.includes(fetch.cursor)) known.cursors.push(fetch.cursor);
      return;
    }
    atIndex.push({ page, cursors: [fetch.cursor], firstAt: at, lastClock: clock });
    for (const item of page.items) {
      file(this.servedByIdentity, item.identity, item);
      if (item.marker) file(this.servedByMarker, item.marker, item);
    }
  }

  /** The requests from the start of the walk that was running at `at`, or else of the last one. */
  since(at: number): Fetch[] {
    const walked = this.fetches.filter((fetch) => !fetch.single);
    const next = walked.findIndex((fetch) => fetch.at > at);
    const from = next < 0 ? walked.length : next;
    const start = walked.findLastIndex(
      (fetch, index) => index <= from && fetch.cursor === undefined,
    );
    return walked.slice(Math.max(start, 0));
  }

  /** The requests from the latest one without a cursor. */
  get lastWalk(): Fetch[] {
    return this.walkBefore(Infinity);
  }

  /** The latest walk, and the one before it if the latest has neither finished nor failed yet. */
  get lastAttempts(): Fetch[][] {
    const walk = this.lastWalk;
    const start = walk[0];
    if (!start || isFinished(walk) || walk.at(-1)?.failure) return [walk];
    return [walk, this.walkBefore(start.at)];
  }

  /** The last walk that had begun before `at`, as far as it had come. */
  walkBefore(at: number): Fetch[] {
    const walked = this.fetches.filter((fetch) => fetch.at < at && !fetch.single);
    return walked.slice(
      Math.max(
        0,
        walked.findLastIndex((fetch) => fetch.cursor === undefined),
      ),
    );
  }

  /** The requests without a cursor after `at`. */
  walksAfter(at: number): Fetch[] {
    return this.fetches.filter(
      (fetch) => fetch.at > at && fetch.cursor === undefined && !fetch.single,
    );
  }

  /**
   * The notifications that oblige the client. One for resources says nothing about templates, and
   * a server that did not declare `listChanged` has no claim to be heard.
   */
  get tellings(): (NotificationEvent & { at: number })[] {
    if (this.list === 'resourceTemplates') return [];
    return this.notifications.filter((notification) => notification.declared);
  }

  /** Whether a walk had begun, and had neither ended nor failed, at `at`. */
  wasWalking(at: number): boolean {
    const fetch = this.fetches.findLast((candidate) => candidate.at < at && !candidate.single);
    if (!fetch) return false;
    return (fetch.endedAt ?? Infinity) > at || (fetch.page !== undefined && !isLast(fetch.page));
  }

  private end(request: number, at: number): Fetch | undefined {
    const fetch = this.pending.get(request);
    this.pending.delete(request);
    if (fetch) fetch.endedAt = at;
    return fetch;
  }
}
