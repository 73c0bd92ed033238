import { isObject, type Json } from '#model';

/** An argument that 2026-07-28 mirrors in an `Mcp-Param-*` header. */
interface HeaderParameter {
  name: string;
  path: string[];
}

const ANNOTATION = 'x-mcp-header';
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: unknown[] = ['string', 'integer', 'boolean'];
const HOLDS_SCHEMAS = new Set([
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'items',
  'prefixItems',
  'contains',
  'unevaluatedItems',
  'additionalProperties',
  'propertyNames',
  'unevaluatedProperties',
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
]);

/** `path` is `undefined` once the way from the root has led through anything but `properties`. */
function* annotated(schema: Json | undefined, path?: string[]): Generator<HeaderParameter> {
  if (Array.isArray(schema)) for (const branch of schema) yield* annotated(branch);
  if (!isObject(schema)) return;
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === ANNOTATION) {
      if (!path?.length) throw new Error('it is not on a chain of properties');
      if (typeof value !== 'string' || !HTTP_TOKEN.test(value)) throw new Error('it is no token');
      if (!MIRRORED_TYPES.includes(schema.type)) {
        throw new Error('it is not on a string, integer or boolean');
      }
      yield { name: value, path };
    } else if (HOLDS_NAMED_SCHEMAS.has(keyword) && isObject(value)) {
      for (const [name, child] of Object.entries(value)) {
        yield* annotated(child, path && keyword === 'properties' ? [...path, name] : undefined);
      }
    } else if (HOLDS_SCHEMAS.has(keyword)) yield* annotated(value);
  }
}

/** The mirrored arguments of a tool. Throws on an annotation that the specification forbids. */
export function headerParameters(inputSchema: Json | undefined): HeaderParameter[] {
  const parameters = [...annotated(inputSchema, [])];
  const names = new Set(parameters.map(({ name }) => name.toLowerCase()));
  if (names.size < parameters.length) throw new Error('two arguments share one header');
  return parameters;
}

function encode(text: string): string {
  const plain = /^[!-~]([\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

export function headersFor(inputSchema: Json | undefined, args: Json): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { name, path } of headerParameters(inputSchema)) {
    const value = path.reduce<Json | undefined>(
      (parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
      args,
    );
    if (value !== undefined && typeof value !== 'object') {
      headers[`Mcp-Param-${name}`] = encode(String(value));
    }
  }
  return headers;
}
