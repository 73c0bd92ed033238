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

/** Tells when a list may have changed: on `list_changed`, and when one may have been missed. */
export class Watcher {
  #transport: ObservableTransport | undefined;
  #subscription: Promise<Subscription | undefined> | undefined;
  #closed = false;

  constructor(
    readonly client: RegistryClient,
    readonly listener: (kind: ListKind, announced: boolean) => void,
  ) {}

  /** Follows the client to its present connection. */
  attach(): void {
    const { transport } = this.client;
    if (!transport || transport === this.#transport) return;
    this.#transport = transport;
    this.#subscription = undefined;
    this.#doubtAll();
    onListChanged(transport, (kind) => {
      if (!this.#closed) this.listener(kind, true);
    });
  }

  /** 2026-07-28 sends notifications only to a subscriber. Without them, `ttlMs` alone decides. */
  async subscribe(budget: Budget): Promise<void> {
    if (this.client.getProtocolEra?.() !== 'modern') return;
    await (this.#subscription ??= this.#listen(Math.min(ACKNOWLEDGE_MS, budget.timeLeft())));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#subscription)?.close();
  }

  async #listen(timeout: number): Promise<Subscription | undefined> {
    const flags = LIST_KINDS.filter((kind) => capabilityOf(this.client, kind)?.listChanged).map(
      (kind) => [`${LISTS[kind].capability}ListChanged`, true],
    );
    if (flags.length === 0) return undefined;
    const transport = this.#transport;
    const subscription = await this.client
      .listen?.(Object.fromEntries(flags), { timeout })
      .catch(() => undefined);
    void subscription?.closed.then(() => {
      if (transport !== this.#transport) return;
      this.#subscription = undefined;
      this.#doubtAll();
    });
    return subscription;
  }

  #doubtAll(): void {
    for (const kind of LIST_KINDS) this.listener(kind, false);
  }
}
