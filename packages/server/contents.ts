import { ERROR_CODES, fitsTemplate, isObject, type Item, type JsonObject } from '#model';
import { serveHandler } from './handlers.js';
import type { Request } from './link.js';
import type { ServerState } from './state.js';
import { variablesOf } from './uri-template.js';

const TEXT_TYPE = /^text\/|[/+](json|xml|ya?ml|toml|javascript|typescript|sql|x-sh)\b/i;
/** One transparent pixel. */
const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=';

export function servePrompt(state: ServerState, request: Request): void {
  const { name, arguments: args = {} } = request.params;
  const prompts = state.catalogs.get('prompts');
  if (!prompts) return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  if (typeof name !== 'string' || !prompts.find(name, state.tokenOf(request))) {
    return request.fail(ERROR_CODES.invalidParams, 'Unknown prompt');
  }
  const handler = state.handlers.next('promptHandlers', name);
  serveHandler(state, request, handler, args, (reply = `The prompt ${name}.`) =>
    isObject(reply)
      ? reply
      : { messages: [{ role: 'user', content: { type: 'text', text: reply } }] },
  );
}

/** The template that gives this URI, or else the first that starts like it. */
function templateFor(state: ServerState, uri: string): Item | undefined {
  const pages = state.catalogs.get('resourceTemplates')?.current.pages ?? [];
  const fitting = pages.flatMap(({ items }) =>
    items.filter(({ identity }) => fitsTemplate(identity, uri)),
  );
  return fitting.find(({ identity }) => variablesOf(identity, uri)) ?? fitting[0];
}

function madeUpContents(uri: string, mimeType = 'text/plain'): JsonObject {
  const text = `The resource ${uri}.`;
  if (TEXT_TYPE.test(mimeType))
    return { text: /[/+]json\b/i.test(mimeType) ? JSON.stringify(text) : text };
  return { blob: mimeType === 'image/png' ? PNG : Buffer.from(text).toString('base64') };
}

export function serveResource(state: ServerState, request: Request): void {
  const { uri } = request.params;
  if (!state.declares('resources')) {
    return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  }
  if (typeof uri !== 'string') return request.fail(ERROR_CODES.invalidParams, 'uri is required');
  const listed = state.catalogs.get('resources')?.find(uri, state.tokenOf(request));
  const item = listed ?? templateFor(state, uri);
  if (!item) {
    const code = request.modern ? ERROR_CODES.invalidParams : ERROR_CODES.legacyResourceNotFound;
    return request.fail(code, 'Resource not found', { uri });
  }
  const { handlers } = state;
  const handler =
    handlers.next('resourceHandlers', uri) ?? handlers.next('resourceHandlers', item.identity);
  const args = { ...(!listed && variablesOf(item.identity, uri)), uri };
  const declared =
    typeof item.definition.mimeType === 'string' ? item.definition.mimeType : undefined;
  serveHandler(state, request, handler, args, (reply = madeUpContents(uri, declared)) => {
    const given: JsonObject = isObject(reply) ? reply : { text: reply };
    const mimeType = declared ?? ('blob' in given ? 'application/octet-stream' : 'text/plain');
    const result = 'contents' in given ? given : { contents: [{ uri, mimeType, ...given }] };
    return request.modern ? { ttlMs: 0, cacheScope: 'private', ...result } : result;
  });
}
