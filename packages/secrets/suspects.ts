import type { Input } from './inputs.js';
import { partsOf, type Part } from './parts.js';
import { isWords, randomRuns } from './shapes.js';

/** A part of an input that may be a secret. */
export interface Suspect {
  source: string;
  text: string;
  /** `word`: nothing speaks for a secret but that it is too long to be sure. */
  reason: 'credential' | 'random' | 'no-word' | 'word';
  /** Finds it as it is, escaped for a URL, JSON or HTML, or in Base64 or hex. */
  pattern: RegExp;
}

/** A shorter text counts only as a word of its own, because it turns up inside others by chance. */
const LONG = 8;
/** A piece of a random text that gives it away, as when a server shows the start of a key. */
const PIECE = 10;
/** A longer text is found by its start and its pieces. */
const MAX_PATTERN = 500;

const SWITCH = /^(true|false|yes|off|none|null|undefined)$/i;
/** A port, a size, a version, a date or an IP address. */
const NUMBER = /^(v?\d{1,5}([.:-]\d{1,5})*[a-z]{0,2})$/i;

function reasonOf({ text, role }: Part): Suspect['reason'] | undefined {
  if (text.length < 3 || SWITCH.test(text)) return undefined;
  if (role === 'credential') return 'credential';
  const isUuid = /[\da-f]{8}(-[\da-f]{4}){3}/i.test(text);
  if (isUuid || randomRuns(text, LONG).length > 0) return 'random';
  if (role === 'setting' || text.length < 5 || NUMBER.test(text) || text.startsWith('--')) {
    return undefined;
  }
  if (!isWords(text)) return 'no-word';
  return text.length < LONG ? undefined : 'word';
}

/** A pattern for one character, in each way that URLs, JSON and HTML write it. */
function spellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const percent = Buffer.from(character).toString('hex').replace(/../g, '%(?:25)?$&');
  const forms = [
    `\\\\?${units.map((unit) => `\\u${unit}`).join('')}`,
    units.map((unit) => `\\\\u${unit}`).join(''),
    percent,
    percent.toUpperCase(),
    '&#?\\w{2,6};',
    ...(/\s/.test(character) ? ['\\+|\\\\[nrt]'] : []),
  ];
  return `(?:${forms.join('|')})`;
}

/** Inside a longer Base64 text, the letters depend on the offset, and those at the edges on more. */
function base64Patterns(bytes: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    const own = whole.slice(Math.ceil((offset * 4) / 3), ((offset + bytes.length) * 4) / 3);
    return own.replace(/[+/]/g, '(?:[+/_-]|%2[BF])');
  });
}

function piecesOf(run: string): string[] {
  return [...run.match(new RegExp(`.{${PIECE}}`, 'g'))!, run.slice(-PIECE)];
}

function patternOf(text: string): RegExp {
  const start = text.slice(0, MAX_PATTERN);
  const spelt = Array.from(start, spellings).join('');
  const bytes = Buffer.from(start);
  const isLong = text.length >= LONG;
  const forms = [
    `\\b${bytes.toString('base64').replaceAll('+', '\\+')}(?!\\w)`,
    isLong ? spelt : `(?<=^|[^a-zA-Z\\d]|%[\\dA-F]{2})${spelt}(?![a-zA-Z\\d])`,
    ...(text.length >= 6 ? [bytes.toString('hex'), ...base64Patterns(bytes)] : []),
    ...randomRuns(text, 2 * PIECE).flatMap(piecesOf),
  ];
  // A host name comes back in lower case, but `PostgreSQL` does not repeat `postgres`.
  return new RegExp(forms.join('|'), isLong && !isWords(text) ? 'gi' : 'g');
}

/** Every part of the inputs that cannot be told from a secret. */
export function suspectsAmong(inputs: Input[]): Suspect[] {
  return inputs.flatMap((input) =>
    partsOf(input).flatMap((part) => {
      const reason = reasonOf(part);
      const { text } = part;
      return reason ? { source: input.source, text, reason, pattern: patternOf(text) } : [];
    }),
  );
}
