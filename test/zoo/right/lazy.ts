import type { Entry, ListKind } from '#model';
import { Client } from '../client/client.js';
import { PagesCycle, hasPage, type Page, type Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';
import { Session } from '../rpc/session.js';

/** Connects on first use, walks on every `list`, and again before a call if it was told to. */
export class Lazy extends Client {
  override async connect(): Promise<void> {}

  override async list(kind: ListKind): Promise<Entry[]> {
    await this.reload(kind);
    return this.peek(kind);
  }

  override async call(name: string, args: Message): Promise<Message> {
    if (this.isStale('tools')) await this.reload('tools').catch(() => {});
    return super.call(name, args);
  }

  protected override addPage(walk: Walk, page: Page): void {
    if (hasPage(walk, page)) throw new PagesCycle('the pages form a cycle');
    super.addPage(walk, page);
  }
}

/** Opens no stream for notifications where that is a choice, and numbers requests with strings. */
class DeafSession extends Session {
  protected override async listen(): Promise<void> {}

  protected override nextId(): string {
    return `request-${super.nextId()}`;
  }
}

/** The least that passes: bare names, no checks before sending, and only `list` and `call`. */
export class Minimal extends Client {
  static readonly lacks = ['peek', 'refresh', 'page'] as const;

  protected override newSession(): Session {
    return new DeafSession(this.endpoint, this.route);
  }

  protected override entryOf({ name, uri, uriTemplate }: Message): Entry {
    return { name, uri, uriTemplate };
  }

  protected override findTool(name: string): Message {
    return super.findTool(name) ?? { name };
  }

  protected override checkArguments(): void {}
}
