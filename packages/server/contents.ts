import { ERROR_CODES } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

export function servePrompt(state: ServerState, request: Request): void {
  const { name } = request.params;
  const prompts = state.catalogs.get('prompts');
  if (!prompts) return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  if (typeof name !== 'string' || !prompts.find(name, state.tokenOf(request))) {
    return request.fail(ERROR_CODES.invalidParams, 'Unknown prompt');
  }
  const content = { type: 'text', text: `The prompt ${name}.` };
  request.answer({ messages: [{ role: 'user', content }] });
}

/** A template answers for every URI that starts with its fixed part. */
function fitsTemplate(state: ServerState, uri: string): boolean {
  const pages = state.catalogs.get('resourceTemplates')?.current.pages ?? [];
  return pages.some(({ items }) =>
    items.some(({ identity }) => uri.startsWith(identity.replace(/\{.*/s, ''))),
  );
}

export function serveResource(state: ServerState, request: Request): void {
  const { uri } = request.params;
  if (!state.declares('resources')) {
    return request.fail(ERROR_CODES.methodNotFound, 'Method not found');
  }
  if (typeof uri !== 'string') return request.fail(ERROR_CODES.invalidParams, 'uri is required');
  const listed = state.catalogs.get('resources')?.find(uri, state.tokenOf(request));
  if (!listed && !fitsTemplate(state, uri)) {
    const code = request.modern ? ERROR_CODES.invalidParams : ERROR_CODES.legacyResourceNotFound;
    return request.fail(code, 'Resource not found', { uri });
  }
  const contents = [{ uri, mimeType: 'text/plain', text: `The resource ${uri}.` }];
  request.answer(request.modern ? { contents, ttlMs: 0, cacheScope: 'private' } : { contents });
}
