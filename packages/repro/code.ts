import { readFileSync, readdirSync } from 'node:fs';
import { inspect } from 'node:util';
import { safeLines } from '#report';

/** A line of generated code, a group of them, or `false` for one that this finding does not need. */
export type Code = string | false | undefined | Code[];

export function lines(...parts: Code[]): string {
  const flat = (part: Code): string[] =>
    typeof part === 'string' ? [part] : (part || []).flatMap(flat);
  return flat(parts).join('\n');
}

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null };

/** A JSON value as JavaScript. This is the only way by which foreign text gets into code. */
export const literal = (value: unknown, breakLength = Infinity): string =>
  safeLines(inspect(value, { ...WHOLE, breakLength, compact: 20 }));

/** A value that `literal` writes as this code. */
export const verbatim = (code: string): object => ({ [inspect.custom]: () => code });

/** The compiled program keeps its comments. This path leads to it from the sources and the build. */
const PROGRAM = new URL('../../dist/repro/program/', import.meta.url);
const DECLARATION =
  /^(?:\/\*\*.*\n)?(?:import \{ (?:\w+ as )?(\w+).*'node:.*|(?:export )?(?:const|let|function|async function) (\w+).*(?:\n[ })\]].*)*)/gm;

/** The imports and declarations of the program that `code` uses, directly or through each other. */
export function programFor(code: string): { imports: string[]; declarations: string[] } {
  const files = readdirSync(PROGRAM)
    .filter((file) => file.endsWith('.mjs'))
    .sort();
  const text = files.map((file) => readFileSync(new URL(file, PROGRAM), 'utf8')).join('\n');
  const parts = new Map(
    [...text.matchAll(DECLARATION)].map(([part, imported, name]) => [
      imported ?? name,
      part.replace(/^export /m, ''),
    ]),
  );
  // Not in a comment or a string, and not a property or its key.
  const namesIn = (part: string): string[] =>
    part.replace(/\/\*\*.*|\/\/ .*|'(?:\\.|[^'\\\n])*'/g, '').match(/(?<![^.]\.)\b\w+\b(?!:)/g) ??
    [];
  const used = new Set(namesIn(code));
  for (const name of used) for (const other of namesIn(parts.get(name) ?? '')) used.add(other);
  const needed = [...parts].filter(([name = '']) => used.has(name)).map(([, part]) => part);
  const isImport = (part: string): boolean => part.startsWith('import ');
  return {
    imports: needed.filter(isImport),
    declarations: needed.filter((part) => !isImport(part)),
  };
}
