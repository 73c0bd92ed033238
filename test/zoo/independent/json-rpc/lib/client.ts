import { Caller } from './caller.js';
import type { Json, Wire } from './peer.js';
import { type Kind, Session, type SessionOptions } from './session.js';
import { Slot } from './slot.js';
import type { Walker } from './walker.js';

export interface Server {
  transport(): Wire;
}

/** What the single-server clients share. A design decides when to walk. */
export abstract class Client {
  protected abstract options: SessionOptions;
  protected abstract walker: Walker;
  protected caller = new Caller();
  protected session!: Session;
  protected readonly slots = new Map<Kind, Slot>();

  constructor(protected readonly server: Server) {}

  async open() {
    this.session = this.newSession();
    await this.session.open();
  }

  async call(name: string, args?: Json) {
    const tools = this.slot('tools');
    return this.caller.call(tools.value ?? (await tools.join()), name, args);
  }

  async refresh(kind: Kind) {
    await this.slot(kind).reload();
  }
  async close() {
    await this.session.peer.close();
  }

  protected newSession() {
    return new Session(this.server.transport(), this.options);
  }

  protected slot(kind: Kind) {
    if (!this.slots.has(kind))
      this.slots.set(kind, new Slot(() => this.walker.walk(this.session, kind)));
    return this.slots.get(kind)!;
  }
}
