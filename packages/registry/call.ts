import { isObject, messageOf, type Json, type JsonObject } from '#model';
import type { Catalog, CatalogEntry } from './catalog.js';
import { ToolCallError } from './errors.js';
import { validatorOf, type Validator } from './schema.js';

/** The result of `tools/call`, as the server sent it. */
export type ToolResult = JsonObject & { isError?: boolean };

/** Why a result was let through. Only `valid` means that a schema has checked it. */
export type Acceptance = 'valid' | 'no-schema' | 'tool-error';

export function callableTool(catalog: Catalog, name: string, hasTasks: boolean): CatalogEntry {
  const entry = catalog.entries.get(name);
  if (!entry) {
    const problem = catalog.excluded.get(name);
    if (problem !== undefined) throw new ToolCallError(name, 'excluded-tool', problem);
    throw new ToolCallError(name, 'unknown-tool', 'the server does not list it');
  }
  const { execution } = entry.definition;
  if (hasTasks && isObject(execution) && execution.taskSupport === 'required') {
    throw new ToolCallError(name, 'task-required', 'it runs only as a task');
  }
  return entry;
}

/** Arguments that cannot be checked here are left to the server, which has to check them anyway. */
export function checkArguments({ definition }: CatalogEntry, args: Json): void {
  const validate = validatorOf(definition.inputSchema ?? null, 'input');
  let problem: string | undefined;
  try {
    if (typeof validate === 'function') problem = validate(args);
  } catch {
    return;
  }
  if (problem === undefined) return;
  const detail = `the arguments break its inputSchema: ${problem}`;
  throw new ToolCallError(definition.name, 'invalid-arguments', detail);
}

/** Throws if there is a schema and it cannot compile, so that the tool need not run in vain. */
export function resultValidator({ definition }: CatalogEntry): Validator | undefined {
  const schema = definition.outputSchema ?? undefined;
  const validate = schema === undefined ? undefined : validatorOf(schema, 'output');
  if (typeof validate !== 'string') return validate;
  const detail = `its outputSchema cannot compile: ${validate}`;
  throw new ToolCallError(definition.name, 'invalid-schema', detail);
}

export function checkResult(
  name: string,
  validate: Validator | undefined,
  result: unknown,
): Acceptance {
  const invalid = (detail: string): ToolCallError =>
    new ToolCallError(name, 'invalid-result', detail);
  if (!isObject(result)) throw invalid('the result is not an object');
  if (result.isError === true) return 'tool-error';
  if (!validate) return 'no-schema';
  if (result.structuredContent === undefined) throw invalid('the result has no structuredContent');
  let problem: string | undefined;
  try {
    problem = validate(result.structuredContent);
  } catch (error) {
    throw invalid(`the result cannot be checked: ${messageOf(error)}`);
  }
  if (problem !== undefined) throw invalid(`the result breaks its outputSchema: ${problem}`);
  return 'valid';
}
