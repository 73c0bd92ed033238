import {
  LAST_LEGACY,
  type AskEvent,
  type CallEvent,
  type FailureReason,
  type HistoryEvent,
  type ListKind,
  type Revision,
  type Wire,
} from '#model';
import { ListLog } from './list-log.js';
import type { Terms } from './traits.js';

export const LOSES_CONNECTION: (FailureReason | undefined)[] = [
  'close',
  'reconnect',
  'expire-session',
  'drop-stream',
];

export interface Asked {
  event: AskEvent;
  at: number;
}

/** The history up to some event, sorted by server and list. It draws no conclusions. */
export class CaseRecord implements Terms {
  readonly logs: ListLog[] = [];
  readonly uncompilable = new Map<string, Set<string>>();
  readonly calls: { event: CallEvent; at: number }[] = [];
  readonly identityChanges: { server: number; at: number }[] = [];
  readonly unserved: { declared: boolean; at: number }[] = [];
  /** What the driver has asked and the client has not answered. */
  readonly open = new Map<number, Asked>();
  handshake: { revision: Revision; wire: Wire } | undefined;
  /** The time that the driver has let pass. */
  clock = 0;
  isGateway = false;
  /** A request was left without an answer for good. */
  private ignoredRequest = false;
  /** Servers that ended a connection and have sent no page since. */
  private readonly disconnected = new Set<number>();

  get revision(): Revision {
    return this.handshake?.revision ?? LAST_LEGACY;
  }

  /** Whether a client that waits has something to wait for. */
  get owesAnswer(): boolean {
    return this.ignoredRequest || this.logs.some((log) => log.pending.size > 0);
  }

  isDisconnected(server: number): boolean {
    return this.disconnected.has(server);
  }

  logsOf(list: ListKind): ListLog[] {
    return this.logs.filter((log) => log.list === list);
  }

  take(event: HistoryEvent, at: number): void {
    switch (event.type) {
      case 'version':
        return this.log(event).addVersion(event, at);
      case 'request': {
        const asked = Array.from(this.open.values(), (open) => open.event.op);
        return this.log(event).addRequest(event, at, asked);
      }
      case 'page':
        this.disconnected.delete(event.server);
        return this.log(event).addPage(event, at, this.clock);
      case 'failure':
        if (LOSES_CONNECTION.includes(event.reason)) this.disconnected.add(event.server);
        if (event.reason === 'silence' || event.reason === 'drop-stream')
          this.ignoredRequest = true;
        return this.log(event).addFailure(event, at);
      case 'notification':
        return void this.log(event).notifications.push({ ...event, at });
      case 'call':
        return void this.calls.push({ event, at });
      case 'handshake':
        if (event.server === 0 || !this.handshake) this.handshake = event;
        return;
      case 'identity-changed':
        return void this.identityChanges.push({ server: event.server, at });
      case 'unserved':
        return void this.unserved.push({ declared: event.declared, at });
      case 'gateway':
        return void (this.isGateway = true);
      case 'ask':
        return void this.open.set(event.ask, { event, at });
      case 'uncompilable':
        return void this.uncompilable.set(
          event.key,
          new Set(this.uncompilable.get(event.key)).add(event.schema),
        );
      case 'waited':
        this.clock += event.ms;
        for (const log of this.logs)
          log.waits.push({ at, clock: this.clock, version: log.current.number });
        return;
      default:
        return;
    }
  }

  private log({ server, list }: { server: number; list: ListKind }): ListLog {
    let log = this.logs.find((known) => known.server === server && known.list === list);
    if (!log) this.logs.push((log = new ListLog(server, list)));
    return log;
  }
}
