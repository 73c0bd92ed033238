import { LISTS, LIST_KINDS, type ListKind } from '#model';
import type { Budget } from './budget.js';
import { capabilityOf } from './capabilities.js';
import {
  onListChanged,
  type ObservableTransport,
  type RegistryClient,
  type Subscription,
} from './client.js';

/** A server that never acknowledges a subscription must not use up the time of a walk. */
const ACKNOWLEDGE_MS = 5000;
/** The wait after a subscription has failed or ended. It doubles with each failure in a row. */
const RESUBSCRIBE_MS = 500;

/** Tells when a list may have changed: on `list_changed`, and when one may have been missed. */
export class Watcher {
  #transport: ObservableTransport | undefined;
  #stopHearing: (() => void) | undefined;
  #subscription: Promise<Subscription | undefined> | undefined;
  #failures = 0;
  #resubscribeAt = Infinity;
  readonly #closing = new AbortController();

  constructor(
    readonly client: RegistryClient,
    readonly listener: (kind: ListKind, announced: boolean) => void,
  ) {}

  /** Follows the client to its present connection, and makes up for a lost subscription. */
  attach(): void {
    const { transport } = this.client;
    if (!transport) return;
    if (transport === this.#transport) {
      if (performance.now() < this.#resubscribeAt) return;
      this.#subscription = this.#listen(ACKNOWLEDGE_MS);
      return void this.#subscription.then((subscription) => subscription && this.#doubtAll());
    }
    this.#transport = transport;
    this.#stopHearing?.();
    this.#stopHearing = onListChanged(transport, (kind) => this.listener(kind, true));
    this.#failures = 0;
    this.#resubscribeAt = Infinity;
    this.#subscription = undefined;
    this.#doubtAll();
  }

  /** 2026-07-28 sends notifications only to a subscriber. Without them, `ttlMs` alone decides. */
  async subscribe(budget: Budget): Promise<void> {
    // After a failure `attach` tries again, and no walk waits for that.
    if (this.client.getProtocolEra?.() !== 'modern' || this.#failures > 0) return;
    const timeout = Math.min(ACKNOWLEDGE_MS, budget.timeLeft() / 2);
    await budget.race(() => (this.#subscription ??= this.#listen(timeout)));
  }

  async close(): Promise<void> {
    this.#stopHearing?.();
    // The signal ends the wait for an acknowledgment.
    this.#closing.abort();
    await (await this.#subscription)?.close();
  }

  async #listen(timeout: number): Promise<Subscription | undefined> {
    const flags = LIST_KINDS.filter((kind) => capabilityOf(this.client, kind)?.listChanged).map(
      (kind) => [`${LISTS[kind].capability}ListChanged`, true],
    );
    if (flags.length === 0 || !this.client.listen) return undefined;
    const transport = this.#transport;
    this.#resubscribeAt = Infinity;
    const subscription = await this.client
      .listen(Object.fromEntries(flags), { timeout, signal: this.#closing.signal })
      .catch(() => undefined);
    if (transport === this.#transport) this.#failures = subscription ? 0 : this.#failures + 1;
    void Promise.resolve(subscription?.closed).then(() => {
      if (transport !== this.#transport) return;
      this.#resubscribeAt = performance.now() + RESUBSCRIBE_MS * 2 ** this.#failures;
      if (!subscription) return;
      this.#subscription = undefined;
      this.#doubtAll();
    });
    return subscription;
  }

  #doubtAll(): void {
    for (const kind of LIST_KINDS) this.listener(kind, false);
  }
}
