import { Client } from '../lib/client.js';
import { alarmAfter, ignore } from '../lib/peer.js';
import type { Kind } from '../lib/session.js';
import { Walker } from '../lib/walker.js';

/** For a dashboard: rereads its lists on a fixed beat. A notification only restarts a walk under way. */
export class Poller extends Client {
  protected options = { alarm: alarmAfter(6_000) };
  protected walker = new Walker({
    maxPages: 50,
    maxItems: 1_000,
    duplicates: 'refuse',
    retries: { count: 1, backOffMs: 1_000 },
  });

  override async open() {
    await super.open();
    if (this.session.closed) return;
    const beat = setInterval(() => {
      for (const slot of this.slots.values()) if (slot.value) slot.join().catch(ignore);
    }, 15_000);
    this.session.peer.ended.addEventListener('abort', () => clearInterval(beat));
  }

  peek(kind: Kind) {
    return this.slot(kind).value?.entries ?? [];
  }
  async list(kind: Kind) {
    return (this.slot(kind).value ?? (await this.slot(kind).join())).entries;
  }
}
