import { isUtf8 } from 'node:buffer';
import { META, isObject, type JsonObject } from '#model';

export const MALFORMED = Symbol('malformed');

/** Values that are not safe as plain ASCII travel as `=?base64?…?=`. A malformed one is `MALFORMED`. */
export function decodeHeader(value: string | undefined): string | undefined | typeof MALFORMED {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(value ?? '')?.[1];
  if (encoded === undefined) return value;
  // Node's decoder skips whatever is not Base64, so only the way back shows it.
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded && isUtf8(bytes) ? bytes.toString() : MALFORMED;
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
