import {
  ERROR_CODES,
  LAST_LEGACY,
  headerParameters,
  isObject,
  madeUpResult,
  needsTask,
  toolResult,
  type CallEvent,
  type Item,
  type Json,
  type JsonObject,
} from '#model';
import { valuesOf } from '#values';
import { withinBudget } from './budget.js';
import { serveHandler } from './handlers.js';
import { MALFORMED, decodeHeader } from './headers.js';
import type { Request } from './link.js';
import type { ServerState } from './state.js';
import { startTask } from './tasks.js';

const DECIMAL = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

const text = (words: string): Json[] => [{ type: 'text', text: words }];

/** A result with the text of its `structuredContent`, unless it has content of its own. */
export function withContent(result: JsonObject): JsonObject {
  if (result.content !== undefined) return result;
  const { structuredContent } = result;
  const content = structuredContent === undefined ? [] : text(JSON.stringify(structuredContent));
  return { content, ...result };
}

function validResult({ madeUp, identity, definition }: Item): JsonObject {
  if (madeUp) return { structuredContent: madeUpResult(identity) };
  if (definition.outputSchema === undefined) return { content: text('ok') };
  const { valid, reason } = valuesOf(definition.outputSchema);
  if (valid !== undefined) return { structuredContent: valid };
  const why = `pagewalk has no valid result for this tool (${reason}); give it a handler`;
  return { isError: true, content: text(why) };
}

function lacksHeader(tool: JsonObject, { exchange, params, modern }: Request): boolean {
  if (!modern || !exchange.header) return false;
  return (headerParameters(tool) ?? []).some(({ path, header }) => {
    const value = path.reduce((at, key) => (isObject(at) ? at[key] : undefined), params.arguments);
    const sent = decodeHeader(exchange.header?.(`mcp-param-${header.toLowerCase()}`));
    if (sent === MALFORMED) return true;
    if (value === undefined || typeof value === 'object') return false;
    if (typeof value !== 'number') return sent !== String(value);
    return !DECIMAL.test(sent ?? '') || Number(sent) !== value;
  });
}

export function serveCall(state: ServerState, request: Request): void {
  const { params, session } = request;
  const { name } = params;
  const catalog = state.catalogs.get('tools');
  if (!catalog) return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  if (typeof name !== 'string') return request.fail(ERROR_CODES.invalidParams, 'name is required');
  // A hand-written test may call as often as it likes; one probe of the driver may not.
  if (state.armed && !withinBudget(state, request, 'tools')) return;

  const event: CallEvent = {
    type: 'call',
    server: state.server,
    name,
    arguments: params.arguments,
  };
  state.history.push(event);
  const item = catalog.find(name, state.tokenOf(request));
  const hasTasks = state.offersTasks && session.revision === LAST_LEGACY;
  if (hasTasks && params.task !== undefined) event.asTask = true;
  if (item && hasTasks && !event.asTask && needsTask(item.definition)) {
    event.lacks = 'task';
    return request.fail(ERROR_CODES.methodNotFound, `Tool ${name} must be called as a task`);
  }
  if (item && lacksHeader(item.definition, request)) {
    event.lacks = 'header';
    const message = 'An Mcp-Param header is missing, malformed or differs from the body';
    return request.fail(ERROR_CODES.headerMismatch, message);
  }

  const finish = (result: JsonObject): JsonObject =>
    event.asTask ? startTask(state, withContent(result)) : withContent(result);
  if (state.armed) return request.answer(finish(state.armed));
  if (!item) return request.fail(ERROR_CODES.invalidParams, `Unknown tool: ${name}`);
  serveHandler(
    state,
    request,
    state.handlers.next('handlers', name),
    params.arguments ?? {},
    (reply) => finish(toolResult(reply ?? validResult(item))),
  );
}
