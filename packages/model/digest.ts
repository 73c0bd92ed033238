import { hash } from 'node:crypto';
import { isObject } from './json.js';

function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** SHA-256, in hex, of a value's JSON text with sorted keys. */
export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value ?? null, sortKeys));
}
