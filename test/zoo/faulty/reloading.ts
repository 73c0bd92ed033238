import type { ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import type { Walk } from '../client/walker.js';
import { Background } from '../right/background.js';
import { Racing } from '../right/rewalking.js';
import { bug } from './bug.js';

const deafTo = (...kinds: ListKind[]) =>
  class extends Client {
    protected override onListChanged(kind: ListKind) {
      if (!kinds.includes(kind)) super.onListChanged(kind);
    }
  };

const keepsOldItems = (isNoNews: (old: Catalog, next: Catalog) => boolean) =>
  class extends Client {
    protected override publish(next: Catalog) {
      const old = this.catalogs.get(next.walk.kind);
      super.publish(old && isNoNews(old, next) ? { ...next, items: old.items } : next);
    }
  };

const namesOf = ({ items }: Catalog) => JSON.stringify([...items.keys()]);

/** Changes that are missed, applied in part, or chased too hard. */
export const reloading = [
  bug(
    'ignores list_changed',
    {
      id: 'catalog-stale/ignored-notification',
      shownBy: 'item-added',
      field: 'list_changed ignored',
    },
    deafTo('tools', 'prompts', 'resources', 'resourceTemplates'),
  ),
  bug(
    'ignores list_changed for prompts',
    {
      id: 'catalog-stale/ignored-notification',
      shownBy: 'item-added.other-lists',
      field: 'list_changed ignored',
    },
    deafTo('prompts'),
  ),
  bug(
    'loses list_changed during a walk',
    {
      id: 'catalog-stale/during-walk',
      shownBy: 'mid-walk-removal-live',
      field: 'list_changed race',
    },
    class extends Client {
      protected override onListChanged(kind: ListKind) {
        if (!this.loading.has(kind)) super.onListChanged(kind);
      }
    },
  ),
  bug(
    'finishes a walk across a change',
    {
      id: 'catalog-mixed/ignored-notification',
      shownBy: 'mid-walk-removal-live',
      field: 'list_changed race',
    },
    class extends Client {
      protected override isOutdated() {
        return false;
      }
    },
  ),
  bug(
    'publishes whichever walk ends last',
    { id: 'catalog-stale/overtaken', shownBy: 'old-reply-after-new', field: 'list_changed race' },
    class extends Racing {
      protected override isOutdated({ kind, asOf, pages }: Walk) {
        // Only the first reply goes unchecked, so that no walk mixes two versions.
        return pages.length > 0 && asOf !== this.invalidations[kind];
      }
      protected override publish(catalog: Catalog) {
        const { walk } = catalog;
        super.publish({ ...catalog, walk: { ...walk, asOf: this.invalidations[walk.kind] } });
      }
    },
  ),
  bug(
    'keeps a failed reload as pending',
    {
      id: 'catalog-stale/after-failure',
      shownBy: 'change-after-failure',
      field: 'failed refresh wipes list',
    },
    class extends Background {
      private readonly stuck = new Set<ListKind>();
      protected override async load(kind: ListKind) {
        await super.load(kind).catch((error) => {
          this.stuck.add(kind);
          throw error;
        });
      }
      protected override schedule(kind: ListKind) {
        if (!this.stuck.has(kind)) super.schedule(kind);
      }
    },
  ),
  bug(
    'fetches a new list and keeps the old',
    { id: 'catalog-stale/not-applied', shownBy: 'one-item.refresh', field: 'list_changed ignored' },
    keepsOldItems(() => true),
  ),
  bug(
    'compares lists by their names',
    { id: 'catalog-stale/edit-not-applied', shownBy: 'item-edited', field: 'list_changed ignored' },
    keepsOldItems((old, next) => namesOf(old) === namesOf(next)),
  ),
  bug(
    'answers a refresh from the cache',
    {
      id: 'catalog-stale/refresh-cached',
      shownBy: 'silent-change-then-refresh',
      field: 'stale cache',
    },
    class extends Client {
      override async refresh(kind: ListKind) {
        await this.list(kind);
      }
    },
  ),
  bug(
    'ignores ttlMs',
    {
      id: 'catalog-stale/ttl-expired',
      shownBy: 'ttl-runs-out',
      field: 'stale cache',
      route: { era: 'modern' },
    },
    class extends Client {
      protected override hasExpired() {
        return false;
      }
    },
  ),
  bug(
    'goes by the ttlMs of the first page',
    {
      id: 'catalog-stale/ttl-expired',
      shownBy: 'ttl-per-page',
      field: 'stale cache',
      route: { era: 'modern' },
    },
    class extends Client {
      protected override catalogOf(walk: Walk) {
        return { ...super.catalogOf(walk), expiresAt: walk.pages[0]?.expiresAt ?? Infinity };
      }
    },
  ),
  bug(
    'walks once for each notification',
    { id: 'relist-storm/burst', shownBy: 'notification-burst', field: 'list_changed storm' },
    class extends Client {
      private queue = Promise.resolve();
      protected override onListChanged(kind: ListKind) {
        super.onListChanged(kind);
        this.queue = this.queue.then(() => this.reload(kind)).catch(() => {});
      }
    },
  ),
];
