import { Ajv2020 } from 'ajv/dist/2020.js';
import { Client } from '../client/client.js';
import { AJV_OPTIONS, dialectOf } from '../client/validators.js';
import type { Page, Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';
import { bug } from './bug.js';

const refusesPage = (isBad: (page: Page, walk: Walk) => boolean) =>
  class extends Client {
    protected override addPage(walk: Walk, page: Page) {
      if (isBad(page, walk)) throw new Error('bad page');
      super.addPage(walk, page);
    }
  };

const refusesTool = (isBad: (tool: Message) => boolean) =>
  refusesPage(({ items }, { kind }) => kind === 'tools' && items.some(isBad));

const declares = (dialect: string) => (tool: Message) =>
  [tool.inputSchema, tool.outputSchema].some((schema) => dialectOf(schema)?.includes(dialect));

/** Legal catalogs that end in a throw. */
export const refusing = [
  bug(
    'refuses any cursor',
    { id: 'catalog-refused/several-pages', shownBy: 'two-pages' },
    refusesPage(({ next }) => next !== undefined),
  ),
  bug(
    'refuses the empty cursor',
    { id: 'catalog-refused/empty-cursor', shownBy: 'empty-cursor' },
    refusesPage(({ next }) => next === ''),
  ),
  bug(
    'refuses a cursor that is not plain',
    { id: 'catalog-refused/odd-cursor', shownBy: 'empty-then-opaque-cursor' },
    refusesPage(({ next }) => typeof next === 'string' && /[^\w=-]/.test(next)),
  ),
  bug(
    'refuses an empty page with a cursor',
    { id: 'catalog-refused/empty-page', shownBy: 'empty-first-page' },
    refusesPage(({ items, next }) => items.length === 0 && next !== undefined),
  ),
  bug(
    'refuses a cursor that repeats',
    { id: 'catalog-refused/repeated-cursor', shownBy: 'constant-cursor', field: 'repeated cursor' },
    refusesPage(({ next, cursor }) => next !== undefined && next === cursor),
  ),
  bug(
    'lists tools whatever the server declares',
    {
      id: 'catalog-refused/undeclared-list',
      shownBy: 'no-tools-capability',
      field: 'capability gating',
    },
    class extends Client {
      override async connect() {
        await this.reload('tools');
      }
      protected override isDeclared(walk: Walk) {
        return walk.kind === 'tools' || super.isDeclared(walk);
      }
    },
  ),
  bug(
    'needs templates beside resources',
    { id: 'catalog-refused/no-templates', shownBy: 'no-templates', field: 'capability gating' },
    class extends Client {
      override async connect() {
        await this.reload('resourceTemplates');
      }
      protected override meansNoList() {
        return false;
      }
    },
  ),
  bug(
    'refuses a name with a dot',
    { id: 'catalog-refused/odd-name', shownBy: 'separators-names', field: 'tool name' },
    refusesTool(({ name }) => name.includes('.')),
  ),
  bug(
    'registers all schemas in one instance',
    { id: 'catalog-refused/shared-id', shownBy: 'shared-id', field: '$id collision' },
    class extends Client {
      protected override catalogOf(walk: Walk) {
        const catalog = super.catalogOf(walk);
        const ajv = new Ajv2020(AJV_OPTIONS);
        for (const { outputSchema } of catalog.items.values()) {
          if (outputSchema?.$id) ajv.addSchema(outputSchema);
        }
        return catalog;
      }
    },
  ),
  bug(
    'refuses a catalog that declares 2020-12',
    { id: 'catalog-refused/dialect', shownBy: 'dialect-2020-12', field: 'dialect' },
    refusesTool(declares('2020-12')),
  ),
  bug(
    'refuses a catalog that declares draft-07',
    { id: 'catalog-refused/optional-dialect', shownBy: 'dialect-draft-07', field: 'dialect' },
    refusesTool(declares('draft-07')),
  ),
  bug(
    'refuses a boolean as a property schema',
    {
      id: 'catalog-refused/other',
      shownBy: 'boolean-schema',
      field: 'one bad schema',
      route: { era: 'modern' },
    },
    refusesTool(({ inputSchema, outputSchema }) =>
      Object.values({ ...inputSchema?.properties, ...outputSchema?.properties }).includes(true),
    ),
  ),
];
