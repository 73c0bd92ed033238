import type { ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Walk } from '../client/walker.js';
import { Session } from '../rpc/session.js';

const textOf = ({ pages }: Walk): string => JSON.stringify(pages.map((page) => page.items));

class OlderSession extends Session {
  protected override initialize(): Promise<void> {
    return super.initialize('2025-06-18');
  }
}

/**
 * Probes the server on a connection that it throws away, asks for an older revision, and walks
 * until two walks in a row agree.
 */
export class Doubting extends Client {
  override async connect(): Promise<void> {
    const probe = new Session(this.endpoint, { ...this.route, era: 'modern' });
    await probe.open();
    await probe.close();
    await super.connect();
  }

  protected override newSession(): Session {
    return new OlderSession(this.endpoint, this.route);
  }

  protected override async walk(kind: ListKind): Promise<Walk> {
    let last = await super.walk(kind);
    for (;;) {
      const next = await super.walk(kind, last.spent);
      if (textOf(next) === textOf(last)) return next;
      last = next;
    }
  }
}

/** Starts a walk for each notification, beside any that are running. The latest one counts. */
export class Racing extends Client {
  private readonly latest = new Map<ListKind, Promise<void>>();

  protected override onListChanged(kind: ListKind): void {
    super.onListChanged(kind);
    if (this.latest.has(kind)) this.reload(kind).catch(() => {});
  }

  /** An outdated walk ends at its next page, and its callers wait for the latest instead. */
  protected override reload(kind: ListKind): Promise<void> {
    this.invalidations[kind]++;
    const own: Promise<void> = this.load(kind).catch((error) => {
      const latest = this.latest.get(kind);
      if (latest === own) throw error;
      return latest;
    });
    this.latest.set(kind, own);
    return own;
  }

  protected override shouldRestart(): boolean {
    return false;
  }
}
