import { META, isObject, type JsonObject } from '#model';

/** Values that are not safe as plain ASCII travel as `=?base64?…?=`. */
export function decodeHeader(value: string | undefined): string | undefined {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(value ?? '')?.[1];
  return encoded === undefined ? value : Buffer.from(encoded, 'base64').toString();
}

/** The revision in a request's `_meta`, which only 2026-07-28 and later put there. */
export function revisionInMeta(params: unknown): string | undefined {
  const meta = isObject(params) ? params._meta : undefined;
  const revision = isObject(meta) ? meta[META.protocolVersion] : undefined;
  return typeof revision === 'string' ? revision : undefined;
}

const NAMED_BY = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

/** The first header that a modern HTTP request lacks, or that disagrees with its body. */
export function mismatchedHeader(
  method: string,
  params: JsonObject,
  header: (name: string) => string | undefined,
): string | undefined {
  if (header('mcp-protocol-version') !== revisionInMeta(params)) return 'MCP-Protocol-Version';
  if (header('mcp-method') !== method) return 'Mcp-Method';
  const field = NAMED_BY.get(method);
  return field && decodeHeader(header('mcp-name')) !== params[field] ? 'Mcp-Name' : undefined;
}
