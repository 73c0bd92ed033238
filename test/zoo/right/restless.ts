import { LIST_KINDS, type ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import type { Message } from '../rpc/channel.js';
import { Background } from './background.js';

/** Also reloads each list on a timer, for as long as that succeeds, and tries a call twice. */
export class Polling extends Background {
  private readonly timers = new Map<ListKind, NodeJS.Timeout>();

  override async call(name: string, args: Message): Promise<Message> {
    return super.call(name, args).catch(() => super.call(name, args));
  }

  override async close(): Promise<void> {
    this.timers.forEach((timer) => clearTimeout(timer));
    await super.close();
  }

  protected override publish(catalog: Catalog): void {
    const { kind, pages } = catalog.walk;
    super.publish(catalog);
    clearTimeout(this.timers.get(kind));
    if (this.closed) return;
    const timer = setTimeout(() => this.reloadAside(kind), 25 * pages.length + 5);
    this.timers.set(kind, timer);
  }
}

/** Loads all four lists as one transaction: if one fails, none is replaced. */
export class Transactional extends Client {
  protected override async load(): Promise<void> {
    const catalogs: Catalog[] = [];
    for (const kind of LIST_KINDS) catalogs.push(this.catalogOf(await this.walk(kind)));
    catalogs.forEach((catalog) => this.publish(catalog));
  }

  protected override async reload(kind: ListKind): Promise<void> {
    do await super.reload('tools');
    while (this.catalogs.get(kind)?.walk.asOf !== this.invalidations[kind]);
  }
}
