import { FIRST_WITH_OUTPUT_SCHEMA, type Connection } from '#model';
import type { Message } from '../rpc/channel.js';
import { paramHeaders } from '../rpc/headers.js';
import type { Session } from '../rpc/session.js';
import { Lister } from './lister.js';
import { compile, type Validator } from './validators.js';

export function needsTask(tool: Message): boolean {
  return tool.execution?.taskSupport === 'required';
}

/** A right client of one server. Every other client of the zoo overrides some of its steps. */
export class Client extends Lister implements Connection {
  async call(name: string, args: Message): Promise<Message> {
    if (!this.catalogs.has('tools')) await this.reload('tools');
    const tool = this.findTool(name);
    if (!tool) throw new Error(`unknown tool ${name}`);
    this.checkCallable(tool);
    this.checkArguments(tool, args);
    const session = await this.session();
    const knowsSchemas = (session.revision ?? '') >= FIRST_WITH_OUTPUT_SCHEMA;
    const validator = knowsSchemas ? this.outputValidator(tool) : undefined;
    const result = await this.sendCall(session, tool, args);
    this.checkResult(result, validator);
    return result;
  }

  protected findTool(name: string): Message | undefined {
    return this.catalogs.get('tools')?.items.get(name);
  }

  protected checkCallable(tool: Message): void {
    if (needsTask(tool)) throw new Error('the tool needs a task');
  }

  protected checkArguments({ inputSchema }: Message, args: Message): void {
    if (inputSchema === undefined || this.compile(inputSchema)(args)) return;
    throw new Error('the arguments break the inputSchema');
  }

  protected outputValidator({ outputSchema }: Message): Validator | undefined {
    return outputSchema === undefined ? undefined : this.compile(outputSchema);
  }

  protected compile(schema: unknown): Validator {
    return compile(schema);
  }

  protected compiles({ inputSchema = true, outputSchema = true }: Message): boolean {
    try {
      this.compile(inputSchema);
      this.compile(outputSchema);
      return true;
    } catch {
      return false;
    }
  }

  protected sendCall(session: Session, tool: Message, args: Message): Promise<Message> {
    const mirrors = session.modern && this.route.wire === 'http';
    const headers = mirrors ? this.paramHeaders(tool, args) : {};
    return session.request('tools/call', { name: tool.name, arguments: args }, headers);
  }

  protected paramHeaders(tool: Message, args: Message): Record<string, string> {
    return paramHeaders(tool, args);
  }

  protected checkResult(result: Message, validator: Validator | undefined): void {
    if (!validator || result.isError) return;
    if (result.structuredContent === undefined) throw new Error('no structuredContent');
    if (!validator(result.structuredContent)) throw new Error('the result breaks the outputSchema');
  }
}
