import { roleOf } from './names.js';
import { spansOf, type Span } from './spans.js';

/** Letters as people write them, such as `info`, `readOnly` or `pull_requests`. */
export function isWords(text: string): boolean {
  return /^@?\p{L}+([ _./-]\p{L}+)*$/u.test(text) && randomRuns(text, 8).length === 0;
}

/** The runs of letters and digits that change between cases and digits more often than words do. */
export function randomRuns(text: string, minLength: number): string[] {
  return (text.match(/[a-z\d]+/gi) ?? []).filter((run) => {
    if (run.length < minLength) return false;
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
    const numbers = pieces.filter((piece) => /\d/.test(piece));
    return run.length < 3 * pieces.length || numbers.length >= 3;
  });
}

/** Where a text has a word that a machine made up: a key, a hash or an id. */
export function randomWords(text: string): Span[] {
  return [...text.matchAll(/[\w+/.-]{16,}=*/g)].flatMap(({ 0: word, index }): Span[] => {
    if (randomRuns(word, 8).join('').length < 16) return [];
    // `/` and `.` are part of Base64 and of a JWT, but also join a key to the URL around it.
    const odd = spansOf(word, /[^/.]{4,}/g).filter((span) => !isWords(word.slice(...span)));
    return [[index + odd[0]![0], index + odd.at(-1)![1]]];
  });
}

/** `name=`, `name: `, `"name":`, `\"name\":`, `'name' => ` or `--name `. */
const LABEL = /(?<![\w-])(?:--([\w-]+) +(?!-)|([\w-]+)(\\*["'\]]*\s*(?:=>|[:=]|%3D)[ \t]*))/gi;
/** A quoted value, perhaps cut off or in an array, or else a bare one. */
const VALUE = /(?:\[\s*)?(\\*["'`])((?:\\.|.)*?)(?:\1|$)|[^\s"'`&<{[][^\s"'`&]*/dmy;
/** These go on after a space: `Basic x`, `a=1; b=2`. */
const HEADER_VALUE = /[\w-]+ [^\s"']+|[^\s"';]+(?:; *[^\s"';]+)*/y;
/** Errors use these in sentences too: `Unrecognized key: "name"`, `Unexpected token: }`. */
const EVERYDAY_LABEL = /^(keys?|tokens?|session|auth|signature):\s/i;

const SCHEME =
  /\b(?:bearer(?: +|%20)(?!(?:tokens?|auth[a-z]*|scheme|realm|error)\b)|basic +(?![a-z]+\b(?!=)))([\w.~+/%=-]{4,})/dgi;
/** In a sentence, only a word with both letters and digits: `the password is hunter2`. */
const IN_PROSE =
  /\b(?:password|secret|token|key)(?: [a-z]+){0,2}?:? ['"]?((?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{6,})\b/dgi;
/** `<name>value<` or `["name", "value"]`. */
const WRAPPED =
  /(?:<([\w-]+)>|\[\s*["']([\w-]*-[\w-]+|authorization|cookie)["'],\s*["'])([^<"']+)(?=<\/|["'])/dgi;
const USER_INFO = /\w:\/\/([^\s/]+)@/dg;

function matchAt(text: string, index: number, sticky: RegExp): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

function valueAfter(label: RegExpExecArray, text: string): Span[] {
  const name = label[1] ?? label[2]!;
  if (roleOf(name) !== 'credential') return [];
  const start = label.index + label[0].length;
  const isHeader = /(authorization|cookie)$/i.test(name) && !/["'`[\\]/.test(text[start] ?? '');
  const match = matchAt(text, start, isHeader ? HEADER_VALUE : VALUE);
  if (!match) return [];
  const value = match[2] ?? match[0].replace(/[,;.)}\]]+$/, '');
  const isProse = EVERYDAY_LABEL.test(label[0]) && (isWords(value) || value.length < 6);
  return value === '' || isProse ? [] : [match.indices?.[2] ?? [start, start + value.length]];
}

/** Where a text has a value that its surroundings call a credential, whatever its format. */
export function labelledSecrets(text: string): Span[] {
  const wrapped = [...text.matchAll(WRAPPED)].filter(
    ([, tag, header]) => roleOf(tag ?? header!) === 'credential',
  );
  const others = [SCHEME, IN_PROSE, USER_INFO].flatMap((pattern) => [...text.matchAll(pattern)]);
  return [
    ...[...text.matchAll(LABEL)].flatMap((label) => valueAfter(label, text)),
    ...[...wrapped, ...others].map(({ indices }) => indices!.at(-1)!),
  ];
}
