import { Client } from '../lib/client.js';
import { alarmAfter } from '../lib/peer.js';
import { backOff, Walker } from '../lib/walker.js';

const DEBOUNCE_MS = 1_200;
const MAX_WAIT_MS = 4_000;

/** For an editor: a tool list that is always at hand, reloaded in the background once changes calm down. */
export class Mirror extends Client {
  protected options = { alarm: alarmAfter(25_000) };
  protected walker = new Walker({ maxPages: 250, maxItems: 4_000, duplicates: 'keep-first' });
  private readonly tools = this.slot('tools');
  private timer?: NodeJS.Timeout;
  private firstChangeAt?: number;
  private gaveUp = false;

  override async open() {
    await super.open();
    this.session.onChange = (family) => family === 'tools' && this.changed();
    this.sync(0);
  }

  peek() {
    return this.tools.value?.entries ?? [];
  }

  async list() {
    if (this.tools.value && !this.gaveUp) return this.tools.value.entries;
    const { entries } = await this.tools.join();
    this.gaveUp = false;
    return entries;
  }

  override async close() {
    clearTimeout(this.timer);
    await super.close();
  }

  protected changed() {
    this.firstChangeAt ??= Date.now();
    clearTimeout(this.timer);
    const waitMs = Math.min(DEBOUNCE_MS, this.firstChangeAt + MAX_WAIT_MS - Date.now());
    this.timer = setTimeout(() => this.sync(0), Math.max(0, waitMs));
  }

  private sync(failures: number) {
    this.timer = this.firstChangeAt = undefined;
    this.tools.reload().then(
      () => (this.gaveUp = false),
      () => {
        if (failures === 3 || this.session.closed) this.gaveUp = true;
        else this.timer ??= setTimeout(() => this.sync(failures + 1), backOff(1_500, failures));
      },
    );
  }
}
