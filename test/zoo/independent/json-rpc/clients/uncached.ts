import { Client } from '../lib/client.js';
import type { Alarm } from '../lib/peer.js';
import type { Kind } from '../lib/session.js';
import { readPage, Walker, type WalkPolicy } from '../lib/walker.js';

export const UNCACHED_WALK: WalkPolicy = { maxPages: 8, maxItems: 128, duplicates: 'refuse' };
const alarm: Alarm = (ring) => {
  const signal = AbortSignal.timeout(15_000);
  signal.addEventListener('abort', ring);
  return () => signal.removeEventListener('abort', ring);
};

/** For a command line: every listing asks the server, caps are small and nothing is retried. */
export class Uncached extends Client {
  protected options = { alarm };
  protected walker = new Walker(UNCACHED_WALK);

  async list(kind: Kind) {
    return (await this.slot(kind).reload()).entries;
  }
  async page(kind: Kind, cursor?: string) {
    return readPage(this.session, kind, cursor);
  }
}
