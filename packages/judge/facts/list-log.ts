import type { FailureEvent, Item, Json, ListKind, NotificationEvent, PageEvent } from '#model';
import type { Version } from './version.js';
import { Walk, isLast, type ListRequest } from './walk.js';

/** One page of one version, however often it was sent. */
export interface SentPage {
  page: PageEvent;
  /** The cursors that it answered. */
  cursors: (Json | undefined)[];
  firstAt: number;
  /** The time that the driver had let pass when it was last sent. */
  lastClock: number;
}

export type Notification = NotificationEvent & { at: number };

/** Adds an item under a name unless it is there already. */
function file(index: Map<string, Item[]>, name: string, item: Item): void {
  const items = index.get(name);
  if (!items) index.set(name, [item]);
  else if (!items.some(({ key }) => key === item.key)) items.push(item);
}

/** What one server has done with one list so far. */
export class ListLog {
  readonly versions: Version[] = [];
  readonly requests: ListRequest[] = [];
  readonly walks: Walk[] = [];
  readonly notifications: Notification[] = [];
  /** By page index. */
  readonly sent: SentPage[][] = [];
  readonly servedByMarker = new Map<string, Item[]>();
  readonly servedByIdentity = new Map<string, Item[]>();
  /** The explicit refreshes that resolved, and the version that was current as each began. */
  readonly refreshes: { at: number; version: number }[] = [];
  /** The driver's waits, and the version that was current as each began. */
  readonly waits: { at: number; clock: number; version: number }[] = [];
  /** The requests that have no answer yet, by their number. */
  readonly pending = new Map<number, ListRequest>();
  /** The versions whose last page has been sent. */
  readonly finishedVersions = new Set<number>();
  singleRequests = 0;

  constructor(
    readonly server: number,
    readonly list: ListKind,
  ) {}

  get current(): Version {
    return this.currentAt(Infinity) as Version;
  }

  currentAt(at: number): Version | undefined {
    return this.versions.findLast((version) => version.at < at && !version.isView);
  }

  version(number: number): Version {
    return this.versions[number] as Version;
  }

  /** It has no requests if the list was never asked for. */
  get lastWalk(): Walk {
    return this.walks.at(-1) ?? new Walk(this.versions);
  }

  /** The walks that began after `at`. */
  walksAfter(at: number): Walk[] {
    return this.walks.filter((walk) => walk.startedAt > at);
  }

  /** The walks with a request after `at`, or else the last one. */
  walksSince(at: number): Walk[] {
    return this.walks.slice(this.walks.findIndex((walk) => (walk.last as ListRequest).at > at));
  }

  /** Whether a walk had begun, and had neither ended nor failed, at `at`. */
  wasWalking(at: number): boolean {
    const request = this.requests.findLast((one) => one.at < at && !one.single);
    if (!request) return false;
    return (request.endedAt ?? Infinity) > at || (!!request.page && !isLast(request.page));
  }

  /**
   * The notifications that oblige the client. One for resources says nothing about templates, and
   * a server that did not declare `listChanged` has no claim to be heard.
   */
  get announcements(): Notification[] {
    if (this.list === 'resourceTemplates') return [];
    return this.notifications.filter((notification) => notification.declared);
  }

  get served(): Item[] {
    return [...this.servedByIdentity.values()].flat();
  }

  addRequest(number: number, request: ListRequest): void {
    this.requests.push(request);
    this.pending.set(number, request);
    if (request.single) {
      this.singleRequests++;
      return;
    }
    if (request.cursor === undefined || this.walks.length === 0)
      this.walks.push(new Walk(this.versions));
    this.lastWalk.requests.push(request);
  }

  addFailure({ request: number, reason, code }: FailureEvent, at: number): void {
    const request = this.end(number, at);
    if (request) Object.assign(request, { failure: reason, code });
  }

  addPage(page: PageEvent, at: number, clock: number): void {
    const request = this.end(page.request, at);
    if (!request) return;
    request.page = page;
    if (isLast(page)) this.finishedVersions.add(page.version);
    const atIndex = (this.sent[page.index] ??= []);
    const known = atIndex.find((sent) => sent.page.version === page.version);
    if (known) {
      known.lastClock = clock;
      if (!known.cursors.includes(request.cursor)) known.cursors.push(request.cursor);
      return;
    }
    atIndex.push({ page, cursors: [request.cursor], firstAt: at, lastClock: clock });
    for (const item of page.items) {
      file(this.servedByIdentity, item.identity, item);
      if (item.marker) file(this.servedByMarker, item.marker, item);
    }
  }

  private end(number: number, at: number): ListRequest | undefined {
    const request = this.pending.get(number);
    this.pending.delete(number);
    if (request) request.endedAt = at;
    return request;
  }
}
