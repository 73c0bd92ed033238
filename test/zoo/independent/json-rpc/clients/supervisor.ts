import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../lib/client.js';
import { alarmAfter, type Json } from '../lib/peer.js';
import { backOff, type Catalog, isCurrent, Walker } from '../lib/walker.js';

const MAX_REDIALS = 4;

/** For a daemon, in both eras: dials again when the connection drops, and lets the newest load win. */
export class Supervisor extends Client {
  protected options = { alarm: alarmAfter(45_000), dualEra: true };
  protected walker = new Walker({
    maxPages: 12_000,
    maxItems: 100_000,
    maxMs: 180_000,
    duplicates: 'refuse',
  });
  protected redials = 0;
  private readonly stopped = new AbortController();
  private tools?: Catalog;
  private dialling?: Promise<void>;
  private newest?: { control: AbortController; result: Promise<Catalog>; done: boolean };

  async list() {
    return (await this.current()).entries;
  }
  override async refresh() {
    await this.reload();
  }

  override async call(name: string, args?: Json) {
    return this.caller.call(
      this.tools && !this.tools.session.closed ? this.tools : await this.current(),
      name,
      args,
    );
  }

  override async close() {
    this.stopped.abort();
    await super.close();
  }

  protected async redial() {
    await sleep(backOff(1_000, this.redials++), undefined, { signal: this.stopped.signal });
    this.stopped.signal.throwIfAborted();
    await this.open();
  }

  private current() {
    if (this.newest && !this.newest.done) return this.newest.result;
    return this.tools && !this.tools.session.closed && isCurrent(this.tools)
      ? this.tools
      : this.reload();
  }

  private reload() {
    this.newest?.control.abort();
    const control = new AbortController();
    const result = Promise.allSettled([this.load(control.signal)]).then(
      ([outcome]): Catalog | Promise<Catalog> => {
        if (control.signal.aborted) return this.newest!.result;
        this.newest!.done = true;
        if (outcome.status === 'rejected') throw outcome.reason;
        return (this.tools = outcome.value);
      },
    );
    this.newest = { control, result, done: false };
    return result;
  }

  private async load(abandoned: AbortSignal) {
    this.redials = 0;
    for (;;) {
      try {
        if (this.session.closed)
          this.dialling ??= this.redial().finally(() => (this.dialling = undefined));
        await this.dialling;
        return await this.walker.walk(this.session, 'tools', abandoned);
      } catch (error) {
        const unwanted = abandoned.aborted || this.stopped.signal.aborted;
        if (unwanted || !this.session.closed || this.redials >= MAX_REDIALS) throw error;
      }
    }
  }
}
