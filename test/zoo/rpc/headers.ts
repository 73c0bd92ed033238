import type { Message } from './channel.js';

const PLAIN = /^[!-~]([ -~]*[!-~])?$/;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES = new Set(['string', 'integer', 'boolean']);

/** A value as 2026-07-28 puts it in a header. */
export function headerValue(text: string): string {
  if (PLAIN.test(text) && !text.startsWith('=?base64?')) return text;
  return `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

interface Annotation {
  header: unknown;
  type: unknown;
  path: string[];
}

function annotationsIn(schema: Message | undefined, path: string[] = []): Annotation[] {
  const inner = Object.entries<Message>(schema?.properties ?? {}).flatMap(([key, property]) =>
    annotationsIn(property, [...path, key]),
  );
  const header = schema?.['x-mcp-header'];
  return header === undefined ? inner : [{ header, type: schema?.type, path }, ...inner];
}

/** An HTTP client must leave out a tool for which this is false. */
export function hasSoundHeaders(tool: Message): boolean {
  const annotations = annotationsIn(tool.inputSchema);
  const names = new Set(annotations.map(({ header }) => String(header).toLowerCase()));
  const isSound = ({ header, type }: Annotation): boolean =>
    typeof header === 'string' && TOKEN.test(header) && MIRRORED_TYPES.has(type as string);
  return names.size === annotations.length && annotations.every(isSound);
}

export function paramHeaders(tool: Message, args: Message): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path } of annotationsIn(tool.inputSchema)) {
    const value: unknown = path.reduce((parent, key) => parent?.[key], args);
    if (value === undefined || value === null) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    headers[`mcp-param-${String(header)}`] = headerValue(text);
  }
  return headers;
}
