import type { Entry, ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import { PagesCycle, hasPage, identityOf, type Page, type Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';
import { bug } from './bug.js';

function without(keyword: string, schema: unknown): unknown {
  return (
    schema && JSON.parse(JSON.stringify(schema, (key, it) => (key === keyword ? undefined : it)))
  );
}

/** Pages that arrive whole and are put together wrongly. */
export const collecting = [
  bug(
    'lists templates only beside tools',
    { id: 'catalog-incomplete/never-asked', shownBy: 'one-item.other-lists' },
    class extends Client {
      protected override isDeclared(walk: Walk) {
        const hasTools = walk.session.capabilities.tools !== undefined;
        return super.isDeclared(walk) && (walk.kind !== 'resourceTemplates' || hasTools);
      }
    },
  ),
  bug(
    'keeps only the last page',
    { id: 'catalog-incomplete/earlier-page', shownBy: 'two-pages' },
    class extends Client {
      protected override addPage(walk: Walk, page: Page) {
        walk.pages = [page];
      }
    },
  ),
  bug(
    'keeps names in a plain object',
    { id: 'catalog-incomplete/odd-name', shownBy: 'prototype-names', field: 'tool name' },
    class extends Client {
      override peek(kind: ListKind) {
        const byName = {};
        for (const entry of super.peek(kind)) byName[identityOf(kind, entry)] = entry;
        return Object.values<Entry>(byName);
      }
    },
  ),
  bug(
    'ignores the case of names',
    { id: 'catalog-incomplete/odd-name', shownBy: 'cased-names', field: 'tool name' },
    class extends Client {
      protected override addItem({ items, walk }: Catalog, item: Message) {
        items.set(identityOf(walk.kind, item).toLowerCase(), item);
      }
      protected override findTool(name: string) {
        return super.findTool(name.toLowerCase());
      }
    },
  ),
  bug(
    'drops the page of a schema that does not compile',
    {
      id: 'catalog-incomplete/bad-schema',
      shownBy: 'uncompilable-schema',
      field: 'one bad schema',
    },
    class extends Client {
      protected override addPage(walk: Walk, page: Page) {
        if (page.items.every((item) => this.compiles(item))) super.addPage(walk, page);
      }
    },
  ),
  bug(
    'lists one name twice',
    {
      id: 'catalog-duplicated/served-twice',
      shownBy: 'duplicate-on-one-page',
      field: 'duplicates',
    },
    class extends Client {
      protected override addItem({ items, walk }: Catalog, item: Message) {
        const identity = identityOf(walk.kind, item);
        items.set(items.has(identity) ? `${identity} ${items.size}` : identity, item);
      }
    },
  ),
  bug(
    'adds a repeated page before its guard fires',
    {
      id: 'catalog-duplicated/cycle',
      shownBy: 'self-pointing-cursor',
      field: 'repeated cursor',
      corpusOnly: true,
    },
    class extends Client {
      private readonly repeats = new WeakMap<Walk, Message[]>();
      protected override async readPages(walk: Walk) {
        await super.readPages(walk).catch((error) => {
          if (!(error instanceof PagesCycle)) throw error;
        });
      }
      protected override addPage(walk: Walk, page: Page) {
        if (!hasPage(walk, page)) return super.addPage(walk, page);
        this.repeats.set(walk, page.items);
        throw new PagesCycle();
      }
      override peek(kind: ListKind) {
        const walk = this.catalogs.get(kind)?.walk;
        const repeats = (walk && this.repeats.get(walk)) ?? [];
        return [...super.peek(kind), ...repeats.map((item) => this.entryOf(item))];
      }
    },
  ),
  bug(
    'appends each reload',
    { id: 'catalog-duplicated/repeated-walk', shownBy: 'item-added', field: 'duplicates' },
    class extends Client {
      protected override publish(catalog: Catalog) {
        const old = this.catalogs.get(catalog.walk.kind)?.items.values() ?? [];
        for (const item of old) catalog.items.set(`old ${catalog.items.size}`, item);
        super.publish(catalog);
      }
    },
  ),
  bug(
    'shows a placeholder for an empty list',
    { id: 'catalog-phantom/never-served', shownBy: 'empty-catalog' },
    class extends Client {
      override async list(kind: ListKind) {
        const entries = await super.list(kind);
        return entries.length > 0 ? entries : [{ name: 'nothing_here' }];
      }
    },
  ),
  bug(
    'merges each reload into the old list',
    { id: 'catalog-mixed/leftover', shownBy: 'one-item.refresh' },
    class extends Client {
      protected override publish(catalog: Catalog) {
        const old = this.catalogs.get(catalog.walk.kind)?.items ?? [];
        super.publish({ ...catalog, items: new Map([...old, ...catalog.items]) });
      }
    },
  ),
  bug(
    'keeps its pages when it restarts',
    { id: 'catalog-mixed/joined-walks', shownBy: 'mid-walk-replacement-expire-silent' },
    class extends Client {
      private readonly kept = new WeakMap<Walk['spent'], Page[]>();
      protected override shouldRestart(error: unknown, walk: Walk) {
        if (!this.isOutdated(walk)) this.kept.set(walk.spent, walk.pages);
        return super.shouldRestart(error, walk);
      }
      protected override catalogOf(walk: Walk) {
        const kept = this.kept.get(walk.spent) ?? [];
        return super.catalogOf({ ...walk, pages: [...walk.pages, ...kept] });
      }
    },
  ),
  bug(
    'shows pages as they come',
    { id: 'partial-exposed/mid-walk', shownBy: 'two-pages' },
    class extends Client {
      private readonly walking = new Map<ListKind, Walk>();
      protected override async readPages(walk: Walk) {
        this.walking.set(walk.kind, walk);
        await super.readPages(walk).finally(() => this.walking.delete(walk.kind));
      }
      override peek(kind: ListKind) {
        const walk = this.walking.get(kind);
        if (!walk?.pages.length) return super.peek(kind);
        return Array.from(this.catalogOf(walk).items.values(), (item) => this.entryOf(item));
      }
    },
  ),
  bug(
    'shows nothing while it reloads',
    { id: 'partial-exposed/cleared', shownBy: 'one-item.refresh' },
    class extends Client {
      override peek(kind: ListKind) {
        return this.loading.has(kind) ? [] : super.peek(kind);
      }
    },
  ),
  bug(
    'wipes the list when a reload fails',
    {
      id: 'partial-exposed/failed-refresh',
      shownBy: 'failed-refresh',
      field: 'failed refresh wipes list',
    },
    class extends Client {
      protected override async load(kind: ListKind) {
        await super.load(kind).catch((error) => {
          this.catalogs.delete(kind);
          throw error;
        });
      }
    },
  ),
  bug(
    'strips $schema from input schemas',
    {
      id: 'definition-altered/input-schema',
      shownBy: 'dialect-2020-12',
      field: 'metadata dropped',
    },
    class extends Client {
      protected override entryOf(item: Message) {
        return { ...super.entryOf(item), inputSchema: without('$schema', item.inputSchema) };
      }
    },
  ),
  bug(
    'strips $defs from output schemas',
    {
      id: 'definition-altered/output-schema',
      shownBy: 'local-references',
      field: 'metadata dropped',
    },
    class extends Client {
      protected override entryOf(item: Message) {
        return { ...super.entryOf(item), outputSchema: without('$defs', item.outputSchema) };
      }
    },
  ),
  bug(
    'shows the first schema that a name ever had',
    { id: 'definition-altered/other-definition', shownBy: 'schema-retyped' },
    class extends Client {
      private readonly schemas = new Map<string, unknown>();
      protected override entryOf(item: Message) {
        if (!item.outputSchema) return super.entryOf(item);
        if (!this.schemas.has(item.name)) this.schemas.set(item.name, item.outputSchema);
        return { ...super.entryOf(item), outputSchema: this.schemas.get(item.name) };
      }
    },
  ),
];
