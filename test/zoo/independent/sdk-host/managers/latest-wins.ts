import { setTimeout as sleep } from 'node:timers/promises';
import { Catalog } from '../core/catalog.js';
import type { Json, Manager } from '../core/types.js';
import type { Walker } from '../core/walker.js';

type Run = { control: AbortController; result: Promise<Catalog>; failed: boolean };

/** A change cancels the running walk and starts another 200 ms later. Callers wait for the newest. */
export class LatestWins implements Manager {
  private run?: Run;
  private current?: Catalog;

  constructor(private readonly walker: Walker) {
    walker.session.onToolsChanged = () => this.restart(200);
    walker.session.ended.addEventListener('abort', () => this.run?.control.abort());
  }

  private restart(delayMs: number) {
    this.run?.control.abort();
    const control = new AbortController();
    const run = (this.run = {
      control,
      result: this.load(delayMs, control.signal),
      failed: false as boolean,
    });
    run.result.catch(() => (run.failed = true));
  }

  private async load(delayMs: number, signal: AbortSignal) {
    if (delayMs > 0) await sleep(delayMs, undefined, { signal });
    const listing = await this.walker.walk('tools', signal);
    signal.throwIfAborted();
    return (this.current = new Catalog(listing, this.walker.session, { checkArguments: true }));
  }

  async list() {
    if (!this.run || this.run.failed) this.restart(0);
    const deadline = performance.now() + 90_000;
    while (performance.now() < deadline) {
      const run = this.run!;
      await run.result.catch(() => {});
      if (run === this.run) return (await run.result).listing.items;
    }
    throw new Error('the tools did not settle in 90 s');
  }

  async refresh() {
    this.restart(0);
    await this.list();
  }

  async call(name: string, args: Json) {
    if (!this.current) await this.list();
    return this.current!.call(name, args);
  }

  close() {
    return this.walker.session.close();
  }
}
