import type { ListKind } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import type { Validator } from '../client/validators.js';
import type { Page, Walk } from '../client/walker.js';
import { Tolerant } from '../right/caching.js';
import type { Message } from '../rpc/channel.js';
import { bug } from './bug.js';
import { isOnPage } from './pages.js';

const validatesOnly = (isKept: (tool: Message, catalog: Catalog) => boolean) =>
  class extends Client {
    protected override outputValidator(tool: Message) {
      const validator = super.outputValidator(tool);
      return isKept(tool, this.catalogs.get('tools')!) ? validator : undefined;
    }
  };

/** Its subclasses drop the validators at some moment. The next whole walk brings them back. */
class Forgetful extends Tolerant {
  protected forgotten = false;
  protected override publish(catalog: Catalog) {
    if (catalog.walk.kind === 'tools') this.forgotten = false;
    super.publish(catalog);
  }
  protected override outputValidator(tool: Message) {
    return this.forgotten ? undefined : super.outputValidator(tool);
  }
}

/** Keeps the first validator that it saw under each key. */
const cachesBy = (keyOf: (tool: Message) => unknown) =>
  class extends Client {
    private readonly firstTools = new Map<unknown, Message>();
    protected override publish(catalog: Catalog) {
      super.publish(catalog);
      for (const tool of catalog.items.values()) {
        const key = tool.outputSchema && keyOf(tool);
        if (key !== undefined && !this.firstTools.has(key)) this.firstTools.set(key, tool);
      }
    }
    protected override outputValidator(tool: Message): Validator | undefined {
      const first = tool.outputSchema && this.firstTools.get(keyOf(tool));
      return super.outputValidator(first ?? tool);
    }
  };

/** Validators that are lost, or that belong to another tool or version. */
export const evicting = [
  bug(
    'keeps the validators of the last page',
    {
      id: 'invalid-output-accepted/earlier-page',
      shownBy: 'two-pages',
      field: 'validator eviction',
    },
    validatesOnly((tool, catalog) => isOnPage(catalog, -1, tool)),
  ),
  bug(
    'keeps the validators of the first page',
    { id: 'invalid-output-accepted/later-page', shownBy: 'two-pages', field: 'validator eviction' },
    validatesOnly((tool, catalog) => isOnPage(catalog, 0, tool)),
  ),
  bug(
    'keeps 256 validators',
    {
      id: 'invalid-output-accepted/many-tools',
      shownBy: 'thousand-pages',
      field: 'validator eviction',
      corpusOnly: true,
    },
    validatesOnly((tool, { items }) => [...items.values()].slice(-256).includes(tool)),
  ),
  bug(
    'finds validators by a sanitised name',
    { id: 'invalid-output-accepted/odd-name', shownBy: 'prefixed-names', field: 'tool name' },
    validatesOnly(({ name }, { items }) => items.has(name.replaceAll(/[.-]/g, '_'))),
  ),
  bug(
    'stops compiling at a bad schema',
    {
      id: 'invalid-output-accepted/beside-bad-schema',
      shownBy: 'uncompilable-schema',
      field: 'one bad schema',
    },
    class extends Forgetful {
      protected override publish(catalog: Catalog) {
        super.publish(catalog);
        this.forgotten ||= ![...catalog.items.values()].every((tool) => this.compiles(tool));
      }
    },
  ),
  bug(
    'drops the validators on list_changed',
    {
      id: 'invalid-output-accepted/after-notification',
      shownBy: 'call-after-notification',
      field: 'validator eviction',
    },
    class extends Forgetful {
      protected override onListChanged(kind: ListKind) {
        this.forgotten ||= kind === 'tools';
        super.onListChanged(kind);
      }
    },
  ),
  bug(
    'lets one page replace the validators',
    {
      id: 'invalid-output-accepted/after-single-page',
      shownBy: 'single-page-fetch',
      field: 'validator eviction',
    },
    class extends Forgetful {
      override async page(kind: ListKind, cursor?: string) {
        const items = await super.page(kind, cursor);
        this.forgotten ||= kind === 'tools';
        return items;
      }
    },
  ),
  bug(
    'clears the validators before a reload',
    {
      id: 'invalid-output-accepted/after-failed-refresh',
      shownBy: 'failed-refresh',
      field: 'failed page',
    },
    class extends Forgetful {
      protected override load(kind: ListKind) {
        this.forgotten ||= kind === 'tools';
        return super.load(kind);
      }
    },
  ),
  bug(
    'builds validators on the first walk only',
    {
      id: 'invalid-output-accepted/after-refresh',
      shownBy: 'one-item.refresh',
      field: 'result validation',
    },
    class extends Forgetful {
      protected override publish(catalog: Catalog) {
        const isReload = catalog.walk.kind === 'tools' && this.catalogs.has('tools');
        super.publish(catalog);
        this.forgotten ||= isReload;
      }
    },
  ),
  bug(
    'takes over validators page by page',
    {
      id: 'valid-output-rejected/after-failed-refresh',
      shownBy: 'failed-refresh-with-edit',
      field: 'failed page',
    },
    class extends Tolerant {
      private readonly ahead = new Map<string, Message>();
      protected override addPage(walk: Walk, page: Page) {
        super.addPage(walk, page);
        if (walk.kind === 'tools') for (const tool of page.items) this.ahead.set(tool.name, tool);
      }
      protected override publish(catalog: Catalog) {
        if (catalog.walk.kind === 'tools') this.ahead.clear();
        super.publish(catalog);
      }
      protected override outputValidator(tool: Message) {
        return super.outputValidator(this.ahead.get(tool.name) ?? tool);
      }
    },
  ),
  bug(
    'caches validators by name',
    {
      id: 'invalid-output-accepted/stale-validator',
      shownBy: 'schema-retyped',
      field: '$id collision',
    },
    cachesBy(({ name }) => name),
  ),
  bug(
    'caches validators by $id',
    {
      id: 'invalid-output-accepted/shared-id',
      shownBy: 'schema-edited-under-one-id',
      field: '$id collision',
    },
    cachesBy(({ outputSchema }) => outputSchema.$id),
  ),
  bug(
    'caches validators by their property names',
    { id: 'invalid-output-accepted/wrong-validator', shownBy: 'two-pages' },
    cachesBy(({ outputSchema }) => Object.keys(outputSchema.properties ?? {}).join()),
  ),
  bug(
    'lists the first of two names and validates by the last',
    {
      id: 'invalid-output-accepted/duplicate-name',
      shownBy: 'duplicate-with-two-schemas',
      field: 'duplicates',
    },
    class extends Client {
      protected override outputValidator({ name }: Message) {
        const served = this.catalogs.get('tools')!.walk.pages.flatMap((page) => page.items);
        return super.outputValidator(served.findLast((tool) => tool.name === name)!);
      }
    },
  ),
  bug(
    'keeps a validator when its schema is removed',
    { id: 'valid-output-rejected/stale-validator', shownBy: 'schema-removed' },
    class extends Client {
      private readonly lastWithSchema = new Map<string, Message>();
      protected override publish(catalog: Catalog) {
        super.publish(catalog);
        for (const tool of catalog.items.values()) {
          if (tool.outputSchema) this.lastWithSchema.set(tool.name, tool);
        }
      }
      protected override outputValidator(tool: Message) {
        return super.outputValidator(this.lastWithSchema.get(tool.name) ?? tool);
      }
    },
  ),
];
