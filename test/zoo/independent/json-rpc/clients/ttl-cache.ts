import { Client } from '../lib/client.js';
import { alarmAfter } from '../lib/peer.js';
import type { Kind } from '../lib/session.js';
import { isCurrent, Walker } from '../lib/walker.js';

const MAX_AGE_MS = 300_000;

/** Like an HTTP cache, in both eras: the shortest `ttlMs` governs, and the old list stands in for a failed load. */
export class TtlCache extends Client {
  protected options = { alarm: alarmAfter(120_000), dualEra: true };
  protected walker = new Walker({ maxPages: 1_000, maxItems: 20_000, duplicates: 'keep-first' });

  async list(kind: Kind) {
    const slot = this.slot(kind);
    try {
      return (this.hit(kind) ?? (await slot.join())).entries;
    } catch (error) {
      if (!slot.value) throw error;
      return slot.value.entries;
    }
  }

  protected hit(kind: Kind) {
    const { value, busy } = this.slot(kind);
    return value && !busy && isCurrent(value, MAX_AGE_MS) ? value : undefined;
  }
}
