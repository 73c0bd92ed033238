import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../lib/client.js';
import { alarmAfter, ignore, type Json } from '../lib/peer.js';
import type { Kind } from '../lib/session.js';
import { isCurrent, Walker, type WalkPolicy } from '../lib/walker.js';

const TOKEN_MS = 125;
const BURST = 20;

/** For a server with a quota, in both eras: operations take turns, at eight requests a second after a burst. */
export class Metered extends Client {
  protected options = { alarm: alarmAfter(20_000), dualEra: true };
  protected policy: WalkPolicy = {
    maxPages: 600,
    maxItems: 10_000,
    maxMs: 40_000,
    duplicates: 'refuse',
    beforePage: () => this.token(),
  };
  protected walker = new Walker(this.policy);
  private turn: Promise<unknown> = Promise.resolve();
  private tokenAt = -Infinity;

  list(kind: Kind) {
    return this.inTurn(async () => {
      const slot = this.slot(kind);
      return (slot.value && isCurrent(slot.value) ? slot.value : await slot.join()).entries;
    });
  }

  override refresh(kind: Kind) {
    return this.inTurn(() => super.refresh(kind));
  }
  override call(name: string, args?: Json) {
    return this.inTurn(() => this.token().then(() => super.call(name, args)));
  }

  private inTurn<T>(operation: () => Promise<T>) {
    const result = this.turn.then(operation);
    this.turn = result.catch(ignore);
    return result;
  }

  private async token() {
    const now = Date.now();
    this.tokenAt = Math.max(this.tokenAt + TOKEN_MS, now - BURST * TOKEN_MS);
    if (this.tokenAt > now)
      await sleep(this.tokenAt - now, undefined, { signal: this.session.peer.ended });
  }
}
