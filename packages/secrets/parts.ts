import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { roleOf, type Role } from './names.js';

export interface Part {
  text: string;
  role: Role;
}

/** Enough for a password in a Basic header in JSON in an argument. */
const MAX_DEPTH = 6;

const URL_PARTS = /^([a-z][\w+.:-]*):\/\/(?:([^:/@]*)(?::(.*))?@)?([^/?#;\s]*)([^?#;\s]*)(.*)$/is;
/** `name=value`, `name: value`, `"name": "value"` or `--name value`. */
const PAIR =
  /(?<![\w.-])(?:--([\w-]+) +(?!-)|([\w.-]+)["']?(?:=|:(?!\/\/)) *)(?:"((?:\\.|[^"])*)"|'([^']*)'|((?:(?:bearer|basic) +)?[^\s;&,{[]+))/gi;

/** One pair, whose value may have spaces. */
const NAMED = /^([\w.-]+)(?:=|: )(.+)$/s;

const withRole = (role: Role, texts: (string | undefined)[]): Part[] =>
  texts.flatMap((text) => (text ? { text, role } : []));

/** Not with `URL`, which refuses the addresses of many databases and changes the rest. */
function urlParts([, scheme, user, password, host, path, rest]: string[]): Part[] {
  return [
    ...withRole(password === undefined ? 'unknown' : 'setting', [user]),
    ...withRole('credential', [password]),
    ...withRole('setting', host!.split(/[.:,]/)),
    // Elsewhere the path names a database or a file.
    ...withRole(/^(http|ws)/i.test(scheme!) ? 'unknown' : 'setting', path!.split('/')),
    ...withRole('unknown', rest!.split(/[?#&;]/)),
  ];
}

function pairValues({ text, role }: Part): Part[] {
  return [...text.matchAll(PAIR)].flatMap(([, flag, name, quoted, single, bare]) => {
    const named = roleOf(flag ?? name!);
    return withRole(named === 'unknown' ? role : named, [
      quoted?.replace(/\\(.)/g, '$1'),
      single,
      bare,
    ]);
  });
}

function decodings(text: string): string[] {
  const fromBase64 = /^[\w+/-]{8,}=*$/.test(text) ? Buffer.from(text, 'base64').toString() : '';
  const isReadable = !/[\p{C}\uFFFD]/u.test(fromBase64);
  return [unescape(text), unescape(text.replaceAll('+', ' ')), isReadable ? fromBase64 : ''];
}

function innerParts(part: Part): Part[] {
  const { text, role } = part;
  const [, afterScheme] = /^(?:bearer|basic|token) +(.+)/i.exec(text) ?? [];
  if (afterScheme) return withRole('credential', [afterScheme]);
  const [, name, value] = NAMED.exec(text) ?? [];
  const named = roleOf(name ?? '');
  // A word of a passphrase is no credential by itself, and a folder in a path is a setting.
  const wordRole = role === 'credential' ? 'unknown' : role;
  const words = text.replace(PAIR, ' ').split(/[\s,;&"'{}[\]]+/);
  return [
    ...withRole(role, decodings(text)),
    ...withRole(named === 'unknown' ? role : named, [value]),
    // `user:password`
    ...withRole(role, [/^[^\s:"']*:(?!\/\/)(\S.*)/.exec(text)?.[1]]),
    ...pairValues(part),
    ...withRole(wordRole, words),
    ...withRole('setting', text.split(/[/\\]/)),
  ];
}

function isPath({ text, role }: Part): boolean {
  if (role === 'credential') return isAbsolute(text) && existsSync(text);
  return existsSync(text);
}

/** A text and all that a program may take out of it: the parts of a URL, values, decoded forms. */
export function partsOf(whole: Part): Part[] {
  const parts: Part[] = [];
  const seen = new Set<string>();
  function visit(part: Part, depth: number): void {
    const key = `${part.role} ${part.text}`;
    if (seen.has(key) || depth > MAX_DEPTH || isPath(part)) return;
    seen.add(key);
    const url = URL_PARTS.exec(part.text);
    // Servers repeat an address or a `format=json`, which is harmless unless a part of it is not.
    const isExplained = url || roleOf(NAMED.exec(part.text)?.[1] ?? '') === 'setting';
    if (!isExplained || part.role === 'credential') parts.push(part);
    for (const inner of url ? urlParts(url) : innerParts(part)) {
      if (inner.text !== part.text) visit(inner, depth + 1);
    }
  }
  visit({ ...whole, text: whole.text.trim() }, 0);
  return parts;
}
