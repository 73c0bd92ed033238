import { Caller } from '../lib/caller.js';
import { Client } from '../lib/client.js';
import { alarmAfter } from '../lib/peer.js';
import type { Kind } from '../lib/session.js';
import { isCurrent, Walker } from '../lib/walker.js';

/** For an agent loop: lists on first use and after a change, and is patient with failed pages. */
export class Lazy extends Client {
  protected options = { alarm: alarmAfter(60_000) };
  protected walker = new Walker({
    maxPages: 5_000,
    maxItems: 50_000,
    duplicates: 'keep-first',
    retries: { count: 3, backOffMs: 2_000 },
  });
  protected override caller = new Caller({ checkInput: true });

  async list(kind: Kind) {
    const slot = this.slot(kind);
    return (slot.value && !slot.busy && isCurrent(slot.value) ? slot.value : await slot.join())
      .entries;
  }
}
