import type { Options, ValidateFunction } from 'ajv';
import { compile } from './schema.js';
import type { Session } from './session.js';
import type { Item, Json } from './types.js';
import type { Listing } from './walker.js';

export type CallPolicy = { checkArguments?: boolean; ajv?: Options };

/** One version of a server's tools. Validators are compiled on first use and go with it. */
export class Catalog {
  readonly loadedAt = Date.now();
  private readonly tools: Map<string, Item>;
  private readonly validators = new Map<Json, ValidateFunction>();

  constructor(
    readonly listing: Listing,
    private readonly session: Session,
    private readonly policy: CallPolicy = {},
  ) {
    this.tools = new Map(listing.items.map((tool) => [tool.name, tool]));
  }

  async call(name: string, args: Json): Promise<Json> {
    const tool = this.tools.get(name);
    if (!tool) throw new Error(`unknown tool ${name}`);
    if (tool.execution?.taskSupport === 'required' && this.session.runsTasks)
      throw new Error(`${name} runs only as a task, which this host does not support`);
    const input = this.policy.checkArguments ? this.validator(tool.inputSchema) : undefined;
    const output = this.validator(tool.outputSchema);
    if (input && !input(args))
      throw new Error(`bad arguments for ${name}: ${input.errors?.[0]?.message}`);
    const result = await this.session.request('tools/call', { name, arguments: args });
    if (!output || result.isError === true) return result;
    if (result.structuredContent === undefined)
      throw new Error(`${name} gave no structured content`);
    if (!output(result.structuredContent))
      throw new Error(`bad result from ${name}: ${output.errors?.[0]?.message}`);
    return result;
  }

  private validator(schema?: Json) {
    if (schema && !this.validators.has(schema))
      this.validators.set(schema, compile(schema, this.policy.ajv));
    return schema && this.validators.get(schema);
  }
}
