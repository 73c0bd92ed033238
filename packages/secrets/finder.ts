import { isWords, randomRuns } from './shapes.js';
import { spansOf, type Span } from './spans.js';

/** A shorter text counts only as a word of its own, because it turns up inside others by chance. */
const LONG = 8;
/** A piece of a random text that gives it away, as when a server shows the start of a key. */
const PIECE = 10;
/** A longer text is found by its start and its pieces. */
const MAX_PATTERN = 500;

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
function base64Forms(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    const own = whole.slice(Math.ceil((offset * 4) / 3), ((offset + bytes.length) * 4) / 3);
    return [own, own.replaceAll('+', '-').replaceAll('/', '_'), encodeURIComponent(own)];
  });
}

function piecesOf(run: string): string[] {
  return [...run.match(new RegExp(`.{${PIECE}}`, 'g'))!, run.slice(-PIECE)];
}

/** The forms of a secret that cannot turn up by chance. */
function formsOf(secret: string): Set<string> {
  const bytes = Buffer.from(secret);
  const [hex, base64] = [bytes.toString('hex'), bytes.toString('base64')];
  // A host name comes back in lower case, but `POSTGRES` does not repeat `postgres`.
  const hasCases = secret.length >= LONG && !isWords(secret);
  return new Set([
    ...(secret.length >= 4 ? [base64] : []),
    ...(secret.length >= 6 ? [hex, hex.toUpperCase(), ...base64Forms(bytes)] : []),
    ...(hasCases ? [secret, secret.toLowerCase(), secret.toUpperCase()] : []),
    ...randomRuns(secret, 2 * PIECE).flatMap(piecesOf),
  ]);
}

function patternOf(start: string): RegExp {
  const spelt = Array.from(start, spellings).join('');
  const alone = `(?<=^|[^a-zA-Z\\d]|%[\\dA-F]{2})${spelt}(?![a-zA-Z\\d])`;
  return new RegExp(start.length >= LONG ? spelt : alone, 'g');
}

/** Finds a secret as it is, escaped for a URL, JSON or HTML, or in Base64 or hex. */
export function finderOf(secret: string): (text: string) => Span[] {
  const forms = formsOf(secret);
  const start = secret.slice(0, MAX_PATTERN);
  // No escape changes these, and looking for them costs far less than compiling the pattern.
  const runs = start.match(/[a-z\d]+/gi) ?? [];
  let pattern: RegExp | undefined;
  return (text) => {
    const mayHold = runs.every((run) => text.includes(run));
    const spans = mayHold ? spansOf(text, (pattern ??= patternOf(start))) : [];
    for (const form of forms) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
        spans.push([at, at + form.length]);
      }
    }
    return spans;
  };
}
