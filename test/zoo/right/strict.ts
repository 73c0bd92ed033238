import formats from 'ajv-formats';
import { isObject, jsonEqual, type Json } from '#model';
import { Client, needsTask } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import { ajvFor, compilerWith, type Validator } from '../client/validators.js';
import { MalformedPage, identityOf, type Page, type Walk } from '../client/walker.js';
import type { Message } from '../rpc/channel.js';

const compileWithFormats = compilerWith((schema) =>
  formats.default(ajvFor(schema, { validateFormats: true })),
);

/** Throws wherever throwing is allowed, every `isError` included, and never tries twice. */
export class Strict extends Client {
  protected override maxRequests = 64;

  protected override shouldRestart(): boolean {
    return false;
  }

  protected override addPage(walk: Walk, page: Page): void {
    const first = walk.pages[0] ?? page;
    if (!jsonEqual(first.serverInfo as Json, page.serverInfo as Json)) {
      throw new Error('another server answers');
    }
    if (page.next === null) throw new MalformedPage('the cursor is null');
    if (walk.pages.some(({ next }) => next === page.next)) throw new Error('the cursor repeats');
    super.addPage(walk, page);
  }

  protected override offers(tool: Message, walk: Walk): boolean {
    if (!isObject(tool.inputSchema) || tool.inputSchema.type !== 'object' || !this.compiles(tool)) {
      throw new Error(`${tool.name} has a bad schema`);
    }
    return super.offers(tool, walk) && !needsTask(tool);
  }

  protected override addItem(catalog: Catalog, item: Message): void {
    const identity = identityOf(catalog.walk.kind, item);
    if (catalog.items.has(identity)) throw new Error(`${identity} is listed twice`);
    super.addItem(catalog, item);
  }

  protected override compile(schema: unknown): Validator {
    return compileWithFormats(schema);
  }

  protected override checkResult(result: Message, validator: Validator | undefined): void {
    if (result.isError) throw new Error('the tool failed');
    super.checkResult(result, validator);
  }
}
