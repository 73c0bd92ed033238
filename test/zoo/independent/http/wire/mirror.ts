import type { Fields, Json } from '../types.js';

/** `path` is absent where anything but `properties` leads to the annotation. */
type Mark = { header: unknown; type: unknown; path?: string[] };

const NAMED = ['$defs', 'definitions', 'patternProperties', 'dependentSchemas'];
const DIRECT = [
  'items',
  'prefixItems',
  'contains',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'additionalProperties',
  'propertyNames',
  'unevaluatedItems',
  'unevaluatedProperties',
];

function marks(schema: any, path?: string[]): Mark[] {
  if (typeof schema !== 'object' || !schema) return [];
  const others = [
    ...NAMED.flatMap((key) => Object.values(schema[key] ?? {})),
    ...DIRECT.flatMap((key) => schema[key] ?? []),
  ];
  return [
    ...('x-mcp-header' in schema
      ? [{ header: schema['x-mcp-header'], type: schema.type, path }]
      : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) =>
      marks(child, path && [...path, key]),
    ),
    ...others.flatMap((child) => marks(child)),
  ];
}

export function hasSoundHeaders(tool: Json) {
  const found = marks(tool.inputSchema, []);
  const sound = ({ header, type, path }: Mark) =>
    typeof header === 'string' &&
    /^[\w!#$%&'*+.^`|~-]+$/.test(header) &&
    !!path?.length &&
    (type === 'string' || type === 'integer' || type === 'boolean');
  return (
    found.every(sound) &&
    new Set(found.map(({ header }) => String(header).toLowerCase())).size === found.length
  );
}

export function headerValue(value: unknown) {
  const text = String(value);
  const plain =
    /^[ -~]*$/.test(text) &&
    text === text.trim() &&
    !(text.startsWith('=?base64?') && text.endsWith('?='));
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

export const valueAt = (args: Json, path: string[]): unknown =>
  path.reduce<any>(
    (value, key) =>
      (value ?? null) !== null && Object.hasOwn(value, key) ? value[key] : undefined,
    args,
  );

export const paramHeaders = (tool: Json, args: Json, read = valueAt): Fields =>
  Object.fromEntries(
    marks(tool.inputSchema, []).flatMap(({ header, path }) => {
      const value = path && read(args, path);
      return (value ?? null) === null ? [] : [[`Mcp-Param-${String(header)}`, headerValue(value)]];
    }),
  );
