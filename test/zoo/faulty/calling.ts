import { Ajv2020 } from 'ajv/dist/2020.js';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import { AJV_OPTIONS, dialectOf } from '../client/validators.js';
import type { Message } from '../rpc/channel.js';
import type { Session } from '../rpc/session.js';
import { bug } from './bug.js';
import { isOnPage } from './pages.js';

const MODERN_HTTP = { wire: 'http', era: 'modern' } as const;

const findsOnly = (isFound: (tool: Message, catalog: Catalog) => boolean) =>
  class extends Client {
    protected override findTool(name: string) {
      const tool = super.findTool(name);
      return tool && isFound(tool, this.catalogs.get('tools')!) ? tool : undefined;
    }
  };

const refusesDialect = (dialect: string) =>
  class extends Client {
    protected override compile(schema: unknown) {
      if (dialectOf(schema)?.includes(dialect)) throw new Error('unknown meta-schema');
      return super.compile(schema);
    }
  };

/** Calls that are not sent, sent amiss, or sent when they should not be. */
export const calling = [
  bug(
    'calls tools of the last page only',
    { id: 'tool-uncallable/earlier-page', shownBy: 'two-pages', field: 'metadata eviction' },
    findsOnly((tool, catalog) => isOnPage(catalog, -1, tool)),
  ),
  bug(
    'calls tools of the first page only',
    { id: 'tool-uncallable/later-page', shownBy: 'two-pages', field: 'first page only' },
    findsOnly((tool, catalog) => isOnPage(catalog, 0, tool)),
  ),
  bug(
    'dispatches from its first list',
    {
      id: 'tool-uncallable/after-refresh',
      shownBy: 'one-item.refresh',
      field: 'list_changed ignored',
    },
    class extends Client {
      private first: Catalog | undefined;
      protected override publish(catalog: Catalog) {
        if (catalog.walk.kind === 'tools') this.first ??= catalog;
        super.publish(catalog);
      }
      protected override findTool(name: string) {
        return this.first?.items.has(name) ? super.findTool(name) : undefined;
      }
    },
  ),
  bug(
    'cannot find a name with a hyphen',
    { id: 'tool-uncallable/odd-name', shownBy: 'prefixed-names', field: 'tool name' },
    findsOnly(({ name }) => !name.includes('-')),
  ),
  bug(
    'compiles on demand in one instance',
    { id: 'tool-uncallable/shared-id', shownBy: 'shared-id', field: '$id collision' },
    class extends Client {
      private ajv: Ajv2020 | undefined;
      protected override outputValidator(tool: Message) {
        if (!tool.outputSchema?.$id) return super.outputValidator(tool);
        this.ajv ??= new Ajv2020(AJV_OPTIONS);
        return this.ajv.compile(tool.outputSchema);
      }
    },
  ),
  bug(
    'cannot compile declared 2020-12',
    { id: 'tool-uncallable/dialect', shownBy: 'dialect-2020-12', field: 'dialect' },
    refusesDialect('2020-12'),
  ),
  bug(
    'cannot compile draft-07',
    { id: 'tool-uncallable/optional-dialect', shownBy: 'dialect-draft-07', field: 'dialect' },
    refusesDialect('draft-07'),
  ),
  bug(
    'remembers the result of a call',
    { id: 'tool-uncallable/not-sent', shownBy: 'item-added' },
    class extends Client {
      private readonly results = new Map<string, Message>();
      protected override async sendCall(session: Session, tool: Message, args: Message) {
        const key = JSON.stringify([tool, args]);
        const result = this.results.get(key) ?? (await super.sendCall(session, tool, args));
        this.results.set(key, result);
        return result;
      }
    },
  ),
  bug(
    'sends a sanitised name',
    { id: 'call-misrouted/wrong-tool', shownBy: 'separators-names', field: 'tool name' },
    class extends Client {
      protected override sendCall(session: Session, tool: Message, args: Message) {
        return super.sendCall(session, { ...tool, name: tool.name.replaceAll(/\W/g, '_') }, args);
      }
    },
  ),
  bug(
    'calls task-only tools plainly',
    { id: 'tool-metadata-lost/task', shownBy: 'task-only-tool', field: 'metadata ignored' },
    class extends Client {
      protected override checkCallable() {}
    },
  ),
  bug(
    'keeps the task flags of the last page',
    { id: 'tool-metadata-lost/task', shownBy: 'task-only-tool', field: 'metadata eviction' },
    class extends Client {
      protected override checkCallable(tool: Message) {
        if (isOnPage(this.catalogs.get('tools'), -1, tool)) super.checkCallable(tool);
      }
    },
  ),
  bug(
    'keeps the header annotations of the last page',
    {
      id: 'tool-metadata-lost/header',
      shownBy: 'header-parameter',
      field: 'metadata eviction',
      route: MODERN_HTTP,
    },
    class extends Client {
      protected override paramHeaders(tool: Message, args: Message) {
        return isOnPage(this.catalogs.get('tools'), -1, tool) ? super.paramHeaders(tool, args) : {};
      }
    },
  ),
  bug(
    'keeps a tool with a bad header annotation',
    {
      id: 'tool-metadata-lost/invalid-header',
      shownBy: 'bad-header-annotation',
      route: MODERN_HTTP,
    },
    class extends Client {
      protected override offers() {
        return true;
      }
    },
  ),
  bug(
    'sends any arguments',
    { id: 'invalid-input-sent/unchecked', shownBy: 'invalid-arguments' },
    class extends Client {
      protected override checkArguments() {}
    },
  ),
  bug(
    'sends any name',
    { id: 'unlisted-tool-callable/never-listed', shownBy: 'unlisted-name' },
    class extends Client {
      protected override findTool(name: string) {
        return super.findTool(name) ?? { name };
      }
    },
  ),
  bug(
    'looks for an unknown name on page one, and sends it anyway',
    { id: 'unlisted-tool-callable/never-listed', shownBy: 'unlisted-name' },
    class extends Client {
      override async call(name: string, args: Message) {
        if (!super.findTool(name)) await this.page('tools');
        return super.call(name, args);
      }
      protected override findTool(name: string) {
        return super.findTool(name) ?? { name };
      }
    },
  ),
  bug(
    'still calls a removed tool',
    { id: 'unlisted-tool-callable/removed', shownBy: 'item-removed' },
    class extends Client {
      private readonly everSeen = new Map<string, Message>();
      protected override publish(catalog: Catalog) {
        super.publish(catalog);
        if (catalog.walk.kind !== 'tools') return;
        catalog.items.forEach((tool, name) => this.everSeen.set(name, tool));
      }
      protected override findTool(name: string) {
        return this.everSeen.get(name);
      }
    },
  ),
];
