import { Caller } from '../lib/caller.js';
import type { Server } from '../lib/client.js';
import { alarmAfter, type Json } from '../lib/peer.js';
import { Session } from '../lib/session.js';
import { Slot } from '../lib/slot.js';
import { type Catalog, isCurrent, Walker } from '../lib/walker.js';

const MAX_AGE_MS = 90_000;
const walker = new Walker({
  maxPages: 100,
  maxItems: 2_500,
  duplicates: 'keep-first',
  retries: { count: 2, backOffMs: 1_000 },
});

/** For a chat host: several servers' tools under prefixed names. A failed server is reported, and the rest stay usable. */
export class Hub {
  private readonly caller = new Caller();
  private readonly members;
  private routes = new Map<string, { catalog: Catalog; name: string }>();

  constructor(server: Server, neighbours: readonly Server[]) {
    this.members = [server, ...neighbours].map((each) => {
      const session = new Session(each.transport(), { alarm: alarmAfter(10_000) });
      const slot: Slot = new Slot(() =>
        walker.walk(session, 'tools').catch((error) => {
          slot.value = undefined;
          throw error;
        }),
      );
      return { session, slot, opened: false };
    });
  }

  async open() {
    await Promise.allSettled(
      this.members.map((member) => member.session.open().then(() => (member.opened = true))),
    );
    if (!this.members.some(({ opened }) => opened)) throw new Error('no server could be reached');
  }

  list() {
    return this.gather((slot) =>
      slot.value && !slot.busy && isCurrent(slot.value, MAX_AGE_MS) ? slot.value : slot.join(),
    );
  }
  async refresh() {
    await this.gather((slot) => slot.reload());
  }
  async close() {
    await Promise.all(this.members.map(({ session }) => session.peer.close()));
  }

  async call(name: string, args?: Json) {
    if (this.routes.size === 0) await this.list();
    const route = this.routes.get(name);
    if (!route) throw new Error(`unknown tool ${name}`);
    return this.caller.call(route.catalog, route.name, args);
  }

  protected publicName(server: number, name: string) {
    return `mcp__server${server}__${name}`;
  }

  private async gather(load: (slot: Slot) => unknown) {
    await Promise.allSettled(
      this.members.filter(({ opened }) => opened).map(({ slot }) => load(slot)),
    );
    this.routes = new Map();
    const entries = this.members.flatMap(({ slot: { value: catalog } }, index) =>
      (catalog?.entries ?? []).map((tool) => {
        const name = this.publicName(index, tool.name);
        this.routes.set(name, { catalog: catalog!, name: tool.name });
        return { ...tool, name };
      }),
    );
    return this.members.every(({ slot }) => slot.value)
      ? entries
      : { entries, incomplete: true as const };
  }
}
