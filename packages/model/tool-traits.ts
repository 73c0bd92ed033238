import { isObject, type Json, type JsonObject } from './json.js';

export function needsTask(tool: JsonObject): boolean {
  return isObject(tool.execution) && tool.execution.taskSupport === 'required';
}

export interface HeaderParameter {
  /** The property names that lead to the argument. */
  path: string[];
  header: string;
}

const ANNOTATION = 'x-mcp-header';
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: (Json | undefined)[] = ['string', 'integer', 'boolean'];

const HOLDS_DATA = ['const', 'default', 'enum', 'example', 'examples'];

/** The keys of `properties` are names, and what stands in an example is no keyword. */
function countAnnotations(schema: Json | undefined): number {
  if (typeof schema !== 'object' || schema === null) return 0;
  return Object.entries(schema).reduce((sum, [key, value]) => {
    if (key === ANNOTATION || HOLDS_DATA.includes(key)) return sum + Number(key === ANNOTATION);
    return (
      sum +
      countAnnotations(
        key === 'properties' && isObject(value) ? (Object.values(value) as Json[]) : value,
      )
    );
  }, 0);
}

/** The arguments that travel in headers too, or `undefined` if an annotation is not valid. */
export function headerParameters(tool: JsonObject): HeaderParameter[] | undefined {
  const annotations = countAnnotations(tool.inputSchema);
  if (annotations === 0) return [];
  const found = new Map<string, HeaderParameter>();
  const visit = (schema: Json | undefined, path: string[]): void => {
    if (!isObject(schema)) return;
    const header = schema[ANNOTATION];
    const isValid =
      typeof header === 'string' && HTTP_TOKEN.test(header) && MIRRORED_TYPES.includes(schema.type);
    if (isValid) found.set(header.toLowerCase(), { path, header });
    if (!isObject(schema.properties)) return;
    for (const [name, property] of Object.entries(schema.properties)) {
      visit(property, [...path, name]);
    }
  };
  visit(tool.inputSchema, []);
  return found.size === annotations ? [...found.values()] : undefined;
}
