import { isObject, type Json } from '#model';
import type { SchemaDocument } from './document.js';
import { isSchema, type Keywords, type Schema } from './types.js';

export const UNEVALUATED = ['unevaluatedItems', 'unevaluatedProperties'] as const;
type Unevaluated = (typeof UNEVALUATED)[number];

export interface Evaluator {
  document: SchemaDocument;
  accepts(schema: Schema, value: Json): boolean;
  matches(pattern: string, text: string): boolean;
}

/** The subschemas that apply to the value itself, accept it, and so pass on what they evaluated. */
function contributors(node: Keywords, value: Json, evaluator: Evaluator): Keywords[] {
  const applied = [node.allOf, node.anyOf, node.oneOf, evaluator.document.targetsOf(node)].flat();
  if (node.if !== undefined) {
    applied.push(...(evaluator.accepts(node.if, value) ? [node.if, node.then] : [node.else]));
  }
  for (const [key, schema] of Object.entries(node.dependentSchemas ?? {})) {
    if (isObject(value) && Object.hasOwn(value, key)) applied.push(schema as Schema);
  }
  return applied
    .filter((schema) => typeof schema === 'object')
    .filter((schema) => evaluator.accepts(schema, value));
}

function coversProperty(node: Keywords, key: string, evaluator: Evaluator): boolean {
  return (
    node.additionalProperties !== undefined ||
    Object.hasOwn(node.properties ?? {}, key) ||
    Object.keys(node.patternProperties ?? {}).some((pattern) => evaluator.matches(pattern, key))
  );
}

function coversItem(node: Keywords, index: number, item: Json, evaluator: Evaluator): boolean {
  const { items, prefixItems, additionalItems, contains } = node;
  if (isSchema(items)) return true;
  if (evaluator.document.dialect === '2019-09') {
    return items !== undefined && (index < items.length || additionalItems !== undefined);
  }
  if (Array.isArray(prefixItems) && index < prefixItems.length) return true;
  return contains !== undefined && evaluator.accepts(contains, item);
}

/**
 * The keyword as the specification defines it. ajv's own version is wrong beside `contains`, a lone
 * `if` and some uses of `anyOf`, so its word alone is not enough.
 */
export function meetsUnevaluated(
  keyword: Unevaluated,
  node: Keywords,
  value: Json,
  evaluator: Evaluator,
): boolean {
  const isArray = keyword === 'unevaluatedItems';
  if (isArray ? !Array.isArray(value) : !isObject(value)) return true;
  const nodes = new Set([node]);
  for (const each of nodes) {
    if (each !== node && each[keyword] !== undefined) return true;
    for (const contributor of contributors(each, value, evaluator)) nodes.add(contributor);
  }
  const covers = (each: Keywords, key: string, part: Json): boolean =>
    isArray ? coversItem(each, Number(key), part, evaluator) : coversProperty(each, key, evaluator);
  return Object.entries(value as Record<string, Json>).every(
    ([key, part]) =>
      [...nodes].some((each) => covers(each, key, part)) || evaluator.accepts(node[keyword]!, part),
  );
}
