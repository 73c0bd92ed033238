import { jsonText } from '../text.js';

/** A line of generated code, a group of them, or `false` for one that this finding does not need. */
export type Code = string | false | undefined | Code[];

export function lines(...parts: Code[]): string {
  const flat = (part: Code): string[] =>
    typeof part === 'string' ? [part] : (part || []).flatMap(flat);
  return flat(parts).join('\n');
}

export function indented(...parts: Code[]): Code {
  const text = lines(parts);
  return text !== '' && text.replace(/^(?=.)/gm, '  ');
}

/** A JSON value as JavaScript. This is the only way by which foreign text gets into code. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (value === undefined) return 'undefined';
  if (typeof value !== 'object' || value === null) {
    const text = jsonText(value);
    return /^"[^'\\]*"$/.test(text) ? `'${text.slice(1, -1)}'` : text;
  }
  const fields = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => `${keyLiteral(key)}: ${literal(field)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

function keyLiteral(key: string): string {
  // Uncomputed, this key would set the prototype.
  if (key === '__proto__') return `['__proto__']`;
  return /^[a-z_$][\w$]*$/i.test(key) ? key : literal(key);
}
