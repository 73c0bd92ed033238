// Each class is one of the clients with a single mistake. index.ts names the mistakes.
import { Hub } from './clients/hub.js';
import { Lazy } from './clients/lazy.js';
import { Metered } from './clients/metered.js';
import { Mirror } from './clients/mirror.js';
import { Supervisor } from './clients/supervisor.js';
import { TtlCache } from './clients/ttl-cache.js';
import { Uncached, UNCACHED_WALK } from './clients/uncached.js';
import { Caller } from './lib/caller.js';
import type { Json } from './lib/peer.js';
import { compileSchema } from './lib/schema.js';
import { type Kind, Session } from './lib/session.js';
import { type Progress, Walker } from './lib/walker.js';

class TallyWalker extends Walker {
  private pages = 0;
  protected override mayGoOn(progress: Progress) {
    return super.mayGoOn({ ...progress, pages: ++this.pages });
  }
}
export class LifetimePageCap extends Uncached {
  protected override walker: Walker = new TallyWalker(UNCACHED_WALK);
}

const ANNOTATIONS = new Set(['title', 'description', 'examples', 'default']);
const slim = (schema: Json): Json =>
  JSON.parse(JSON.stringify(schema, (key, value) => (ANNOTATIONS.has(key) ? undefined : value)));
export class SlimmedSchemas extends Lazy {
  protected override caller = new Caller({
    checkInput: true,
    compile: (schema) => compileSchema(slim(schema)),
  });
}

export class LeadingThrottle extends Mirror {
  private heardAt = -Infinity;
  protected override changed() {
    if (Date.now() - this.heardAt < 5_000) return;
    this.heardAt = Date.now();
    super.changed();
  }
}

export class SlidingTtl extends TtlCache {
  protected override hit(kind: Kind) {
    const catalog = super.hit(kind);
    if (catalog) catalog.since = performance.now();
    return catalog;
  }
}

class TextIdSession extends Session {
  protected override isOurSubscription(id: unknown) {
    return id === String(this.listenId);
  }
}
export class TextSubscriptionId extends TtlCache {
  protected override newSession(): Session {
    return new TextIdSession(this.server.transport(), this.options);
  }
}

class SoftDeadlineWalker extends Walker {
  protected override mayGoOn(progress: Progress) {
    return progress.elapsedMs <= this.policy.maxMs! && super.mayGoOn(progress);
  }
}
export class SoftDeadline extends Metered {
  protected override walker: Walker = new SoftDeadlineWalker(this.policy);
}

export class ForgivingRedial extends Supervisor {
  protected override async redial() {
    await super.redial();
    this.redials = 0;
  }
}

export class ClippedNames extends Hub {
  protected override publicName(server: number, name: string) {
    return super.publicName(server, name).slice(0, 64);
  }
}
