import type {
  Action,
  Fault,
  ListKind,
  Point as RequestPoint,
  ServerScript,
  TriggeredChange,
} from '#model';

/** Keeps back the reply to the next request for one page. */
export interface Hold {
  /** Resolves when the request has arrived. The page was read then, and is sent on `release`. */
  reached: Promise<void>;
  release(): void;
}

/** Keeps back the reply to the next request of some kind. */
export interface RequestHold extends Hold {
  /** Resolves, with the client's reason, if it cancels the request or leaves before the reply. */
  cancelled: Promise<string | undefined>;
}

/** It is called when the request arrives, and resolves on its release. */
type Keep = (signal: AbortSignal) => Promise<void>;

const timesOf = ({ times = 1 }: Pick<Fault, 'times'>): number =>
  times === 'always' ? Infinity : times;

interface Point {
  list?: ListKind | undefined;
  at: { page: number; step?: number | undefined };
}

/** Decides which of a script's changes, faults and holds a page request sets off. */
export class Triggers {
  /** The driver's current step; 0 before the first, and without a driver. */
  step = 0;
  /** While the driver polls, only faults that hold `always` apply: polls vary in number. */
  paused = false;
  private readonly changes: TriggeredChange[];
  private readonly faults: { fault: Fault; left: number }[];
  private readonly holds: (Point & { keep(send: () => void): void })[] = [];
  private readonly scripted: { at: RequestPoint; actions: Action[]; left: number }[];
  private readonly requestHolds = new Map<Keep, RequestPoint>();

  constructor(script: ServerScript) {
    this.changes = [...(script.changes ?? [])];
    this.faults = (script.faults ?? []).map((fault) => ({ fault, left: timesOf(fault) }));
    this.scripted = (script.onRequest ?? []).map((entry) => ({ ...entry, left: timesOf(entry) }));
  }

  /** Whether any request may meet an action or a hold. */
  get intercepts(): boolean {
    return this.scripted.length > 0 || this.requestHolds.size > 0;
  }

  /** The actions of the first entry that is due, so that two at one point hit two requests. */
  takeActions(request: RequestPoint): Action[] | undefined {
    const least = this.paused ? Infinity : 1;
    const due = this.scripted.find(({ at, left }) => left >= least && this.matches(at, request));
    if (due) due.left--;
    return due?.actions;
  }

  takeHold(request: RequestPoint): Keep | undefined {
    const [keep] = [...this.requestHolds].find(([, at]) => this.matches(at, request)) ?? [];
    if (keep) this.requestHolds.delete(keep);
    return keep;
  }

  holdRequest(at: RequestPoint): RequestHold {
    let onReached: () => void;
    let onReleased: () => void;
    let onCancelled: (reason: string | undefined) => void;
    const released = new Promise<void>((resolve) => (onReleased = resolve));
    const keep: Keep = (signal) => {
      signal.addEventListener('abort', () =>
        onCancelled((signal.reason as Error).cause as string | undefined),
      );
      onReached();
      return released;
    };
    this.requestHolds.set(keep, at);
    return {
      reached: new Promise((resolve) => (onReached = resolve)),
      cancelled: new Promise((resolve) => (onCancelled = resolve)),
      release: () => {
        this.requestHolds.delete(keep);
        onReleased();
      },
    };
  }

  /** One change for each request, so that two on one page hit two walks. */
  takeChange(list: ListKind, page: number): TriggeredChange | undefined {
    return this.paused ? undefined : this.take(this.changes, list, page);
  }

  takeFault(list: ListKind, page: number): Fault | undefined {
    const least = this.paused ? Infinity : 1;
    const due = this.faults.find(
      ({ fault, left }) => left >= least && this.isAt(fault, list, page),
    );
    if (due) due.left--;
    return due?.fault;
  }

  /** Sends a page's reply now, or on the release of its hold. */
  sendOrHold(list: ListKind, page: number, send: () => void): void {
    const hold = this.take(this.holds, list, page);
    if (hold) hold.keep(send);
    else send();
  }

  hold(list: ListKind, page: number): Hold {
    let kept: (() => void) | undefined;
    let onReached: () => void;
    const reached = new Promise<void>((resolve) => (onReached = resolve));
    const keep = (send: () => void): void => {
      kept = send;
      onReached();
    };
    const hold = { list, at: { page }, keep };
    this.holds.push(hold);
    const release = (): void => {
      if (this.holds.includes(hold)) this.holds.splice(this.holds.indexOf(hold), 1);
      kept?.();
      kept = undefined;
    };
    return { reached, release };
  }

  private matches(
    { step = 0, list = 'tools', ...named }: RequestPoint,
    request: RequestPoint,
  ): boolean {
    if (step > this.step || (named.page !== undefined && list !== request.list)) return false;
    return Object.entries(named).every(
      ([key, value]) => request[key as keyof RequestPoint] === value,
    );
  }

  private isAt({ list = 'tools', at }: Point, asked: ListKind, page: number): boolean {
    return list === asked && at.page === page && (at.step ?? 0) <= this.step;
  }

  private take<Armed extends Point>(
    armed: Armed[],
    list: ListKind,
    page: number,
  ): Armed | undefined {
    const index = armed.findIndex((point) => this.isAt(point, list, page));
    return index < 0 ? undefined : armed.splice(index, 1)[0];
  }
}
