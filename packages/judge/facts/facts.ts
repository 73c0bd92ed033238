import {
  LAST_LEGACY,
  DEFAULT_WIRE,
  WIRE_ONLY,
  WIRE_TRAITS,
  failureTraits,
  type CallEvent,
  type HistoryEvent,
  type ListKind,
  type Revision,
  type Wire,
  type WireTraits,
} from '#model';
import type { Answer, Ask } from './answer.js';
import type { Terms } from './definitions.js';
import { ListLog } from './list-log.js';
import { Version } from './version.js';

const INCIDENTS = ['failure', 'over-budget', 'hung', 'crashed', 'slow'] as const;
type IncidentEvent = Extract<HistoryEvent, { type: (typeof INCIDENTS)[number] }>;

/** Something that went wrong apart from any answer. */
export type Incident = IncidentEvent & { at: number };

export const isIncident = (event: HistoryEvent): event is IncidentEvent =>
  (INCIDENTS as readonly string[]).includes(event.type);

/** The history up to some event, sorted by server and list. It draws no conclusions. */
export class Facts implements Terms {
  observable = WIRE_ONLY;
  handshake: { revision: Revision; wire: Wire; implied?: true } | undefined;
  readonly logs: ListLog[] = [];
  /** The answers so far, but those to calls. */
  readonly answers: Answer[] = [];
  /** What the driver has asked and the client has not answered. */
  readonly openAsks = new Map<number, Ask>();
  readonly calls: { event: CallEvent; at: number }[] = [];
  readonly uncompilable = new Map<string, Set<string>>();
  readonly identityChanges: { server: number; at: number }[] = [];
  /** The requests for a list that the server lacks. */
  readonly unserved: { declared: boolean }[] = [];
  /** Servers that ended a connection and have sent no page since. */
  readonly disconnected = new Set<number>();
  /** How many different pages have been sent, those that an endless list makes up aside. */
  pagesRead = 0;
  /** The time that the driver has let pass. */
  private clock = 0;
  private leftUnanswered = false;

  get revision(): Revision {
    return this.handshake?.revision ?? LAST_LEGACY;
  }

  get wire(): WireTraits {
    return WIRE_TRAITS[this.handshake?.wire ?? DEFAULT_WIRE];
  }

  /** Whether a client that waits has something to wait for. */
  get owesAnswer(): boolean {
    return this.leftUnanswered || this.logs.some((log) => log.pending.size > 0);
  }

  /** Whether the last walk of some list has its latest page, and not yet its end. */
  get isWalking(): boolean {
    return this.logs.some(({ lastWalk }) => lastWalk.end === 'open' && lastWalk.last?.page);
  }

  logsOf(list: ListKind): ListLog[] {
    return this.logs.filter((log) => log.list === list);
  }

  /** The same list on the other servers. */
  neighboursOf(log: ListLog): ListLog[] {
    return this.logsOf(log.list).filter((other) => other !== log);
  }

  log({ server, list }: { server: number; list: ListKind }): ListLog {
    let log = this.logs.find((known) => known.server === server && known.list === list);
    if (!log) this.logs.push((log = new ListLog(server, list)));
    return log;
  }

  /** The latest answer to `list`. */
  lastListed(list: ListKind): Answer | undefined {
    return this.answers.findLast((answer) => answer.op === 'list' && answer.list === list);
  }

  addAnswer(answer: Answer): void {
    this.answers.push(answer);
    if (answer.op !== 'refresh' || answer.refused) return;
    const at = answer.askedAt;
    for (const log of this.logsOf(answer.list))
      log.refreshes.push({ at, version: log.currentAt(at)?.number ?? 0 });
  }

  add(event: HistoryEvent, at: number): void {
    switch (event.type) {
      case 'client':
        return void (this.observable = event.observable);
      case 'handshake':
        if (event.server === 0 || !this.handshake) this.handshake = event;
        return;
      case 'version':
        return void this.log(event).versions.push(new Version(event, at));
      case 'request': {
        const single = [...this.openAsks.values()].some(({ op }) => op === 'page');
        const unasked = this.openAsks.size === 0;
        return this.log(event).addRequest(event.request, {
          at,
          cursor: event.cursor,
          single,
          unasked,
        });
      }
      case 'page': {
        const log = this.log(event);
        this.disconnected.delete(event.server);
        const isNew = !log.sent[event.index]?.some(({ page }) => page.version === event.version);
        if (isNew && event.index < log.version(event.version).pages.length) this.pagesRead++;
        return log.addPage(event, at, this.clock);
      }
      case 'failure': {
        const { effects } = failureTraits(event.reason);
        if (effects.includes('disconnects')) this.disconnected.add(event.server);
        if (effects.includes('leaves-unanswered')) this.leftUnanswered = true;
        return this.log(event).addFailure(event, at);
      }
      case 'notification':
        return void this.log(event).notifications.push({ ...event, at });
      case 'call':
        return void this.calls.push({ event, at });
      case 'identity-changed':
        return void this.identityChanges.push({ server: event.server, at });
      case 'unserved':
        return void this.unserved.push(event);
      case 'ask':
        return void this.openAsks.set(event.ask, { ...event, at });
      case 'answer':
        return void this.openAsks.delete(event.ask);
      case 'uncompilable': {
        const schemas = this.uncompilable.get(event.key) ?? new Set();
        return void this.uncompilable.set(event.key, schemas.add(event.schema));
      }
      case 'waited':
        this.clock += event.ms;
        for (const log of this.logs)
          log.waits.push({ at, clock: this.clock, version: log.current.number });
        return;
      default:
        return;
    }
  }
}
