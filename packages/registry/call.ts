import { isObject, type Json, type JsonObject } from '#model';
import type { Catalog, CatalogEntry } from './catalog.js';
import { ToolCallError } from './errors.js';
import { validatorOf } from './schema.js';

/** The result of `tools/call`, as the server sent it. */
export type ToolResult = JsonObject & { isError?: boolean };

/** Why a result was let through. Only `valid` means that a schema has checked it. */
export type Acceptance = 'valid' | 'no-schema' | 'tool-error';

export function callableTool(catalog: Catalog, name: string): CatalogEntry {
  const entry = catalog.entries.get(name);
  if (!entry) {
    const problem = catalog.excluded.get(name);
    if (problem !== undefined) throw new ToolCallError(name, 'excluded-tool', problem);
    throw new ToolCallError(name, 'unknown-tool', 'the server does not list it');
  }
  const { execution } = entry.definition;
  if (isObject(execution) && execution.taskSupport === 'required') {
    throw new ToolCallError(name, 'task-required', 'it runs only as a task');
  }
  return entry;
}

export function checkArguments({ definition }: CatalogEntry, args: Json): void {
  const problem = validatorOf(definition.inputSchema ?? null)(args);
  if (problem === undefined) return;
  const detail = `the arguments break its inputSchema: ${problem}`;
  throw new ToolCallError(definition.name, 'invalid-arguments', detail);
}

export function checkResult({ definition }: CatalogEntry, result: unknown): Acceptance {
  const invalid = (detail: string): ToolCallError =>
    new ToolCallError(definition.name, 'invalid-result', detail);
  if (!isObject(result)) throw invalid('the result is not an object');
  if (result.isError === true) return 'tool-error';
  const schema = definition.outputSchema ?? undefined;
  if (schema === undefined) return 'no-schema';
  if (result.structuredContent === undefined) throw invalid('the result has no structuredContent');
  const problem = validatorOf(schema)(result.structuredContent);
  if (problem !== undefined) throw invalid(`the result breaks its outputSchema: ${problem}`);
  return 'valid';
}
