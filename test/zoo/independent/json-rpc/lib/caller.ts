import type { ValidateFunction } from 'ajv';
import { isObject, type Json } from './peer.js';
import { compileSchema } from './schema.js';
import type { Catalog } from './walker.js';

/** Calls a catalog's tools, and holds their results to the schemas in that catalog. */
export class Caller {
  private readonly compiled = new WeakMap<Json, ValidateFunction>();

  constructor(
    private readonly options: { checkInput?: boolean; compile?: typeof compileSchema } = {},
  ) {}

  async call({ session, entries }: Catalog, name: string, args: Json = {}) {
    const tool = entries.find((entry) => entry.name === name);
    if (!tool) throw new Error(`unknown tool ${name}`);
    if (!session.modern && tool.execution?.taskSupport === 'required')
      throw new Error(`${name} only runs as a task`);
    if (this.options.checkInput && !this.validator(tool.inputSchema)(args))
      throw new Error(`bad arguments for ${name}`);
    const fits =
      (tool.outputSchema ?? null) === null ? undefined : this.validator(tool.outputSchema);

    const result = await session.request('tools/call', { name, arguments: args });
    if (!fits || result.isError === true) return result;
    if (result.structuredContent === undefined)
      throw new Error(`${name} gave no structuredContent`);
    if (!fits(result.structuredContent))
      throw new Error(`${name} broke its outputSchema: ${fits.errors?.[0]?.message}`);
    return result;
  }

  private validator(schema: unknown) {
    if (!isObject(schema)) throw new Error('a tool schema must be an object');
    if (!this.compiled.has(schema))
      this.compiled.set(schema, (this.options.compile ?? compileSchema)(schema));
    return this.compiled.get(schema)!;
  }
}
