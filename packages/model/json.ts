export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** The deepest nesting that the kit reads. Real schemas stay below 30. */
export const MAX_DEPTH = 200;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * What `JSON.parse(JSON.stringify(value))` gives, without the text in between, which would be the
 * larger part of the cost of a case. Throws on a cycle, a BigInt or nesting past `MAX_DEPTH`.
 */
export function jsonCopy(value: unknown, depth = 0): Json | undefined {
  if (typeof value !== 'object') return scalarCopy(value);
  if (value === null) return null;
  if (depth >= MAX_DEPTH) throw new RangeError(`it is nested deeper than ${MAX_DEPTH} levels`);
  if (Array.isArray(value)) {
    const items: Json[] = [];
    for (const item of value) items.push(jsonCopy(item, depth + 1) ?? null);
    return items;
  }
  let source = value as Record<string, unknown>;
  if (typeof source.toJSON === 'function') return jsonCopy(source.toJSON(), depth + 1);
  if (source.constructor !== Object) {
    if (isBoxed(source)) return scalarCopy(source.valueOf());
    // `for in` is the fastest loop, but it would take inherited fields too.
    source = { ...source };
  }
  const copy: JsonObject = {};
  for (const key in source) {
    const given = source[key];
    const field = typeof given === 'string' ? given : jsonCopy(given, depth + 1);
    if (field === undefined) continue;
    // Assigning to `__proto__` would set the prototype instead of a field.
    if (key === '__proto__') Object.defineProperty(copy, key, { ...OWN_FIELD, value: field });
    else copy[key] = field;
  }
  return copy;
}

const OWN_FIELD = { enumerable: true, writable: true, configurable: true };

function scalarCopy(value: unknown): Json | undefined {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
  if (typeof value === 'bigint') throw new TypeError('JSON cannot carry a BigInt');
  return undefined;
}

const isBoxed = (value: object): boolean =>
  value instanceof String || value instanceof Number || value instanceof Boolean;

export function deepFreeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/** Equality of JSON values; the order of keys does not count. */
export function jsonEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    return left.every((item, index) => jsonEqual(item, right[index]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = Object.keys(left);
  if (keys.length !== Object.keys(right).length) return false;
  return keys.every((key) => Object.hasOwn(right, key) && jsonEqual(left[key], right[key]));
}
