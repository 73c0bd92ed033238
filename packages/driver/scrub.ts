import { BoundedCache } from '#model';
import {
  environmentInputs,
  hide,
  hidePaths,
  labelledSecrets,
  randomWords,
  scan,
  suspectsAmong,
  type Suspect,
} from '#secrets';

const MAX_LENGTH = 240;
/** A shorter word is more likely the error's own, and hiding it would make two machines differ. */
const MIN_WORD_LENGTH = 12;

const LOCAL_URL = /\b[a-z]+:\/\/(127\.0\.0\.1|localhost|\[::1\])[^\s'")]*/gi;

/** What differs between two runs. */
const MASKS: [RegExp, string][] = [
  [/(127\.0\.0\.1|localhost):\d+/g, '<address>'],
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<id>'],
  [/\b\d{4}-\d\d-\d\dT[\d:.]+Z?/g, '<time>'],
  [/\b\d+(\.\d+)? ?ms\b/g, '<duration>'],
];

const scrubbed = new BoundedCache<string>(1000);
/** Reading the environment is slow, so it is read once for each run, at its first error. */
let environment: Suspect[] | undefined;

function hideSecrets(text: string): string {
  environment ??= suspectsAmong(environmentInputs()).filter(
    (suspect) => suspect.reason !== 'word' || suspect.text.length >= MIN_WORD_LENGTH,
  );
  // All are sought in the same text: hiding one first could break up another.
  const given = environment.flatMap(({ find }) => find(text));
  return hide(text, [...given, ...scan(text), ...labelledSecrets(text)], '<credentials>');
}

function mask(error: string): string {
  let text = hidePaths(hideSecrets(error.replace(LOCAL_URL, '<url>')));
  for (const [pattern, replacement] of MASKS) text = text.replace(pattern, replacement);
  text = hide(text, randomWords(text), '<id>').replace(/\s+/g, ' ').trim();
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

/** A client's error as one short line without a time, port, path or credential. */
export function scrub(error: string): string {
  const start = error.slice(0, 20 * MAX_LENGTH);
  return scrubbed.get(start, () => mask(start));
}

export function forgetEnvironment(): void {
  environment = undefined;
  scrubbed.clear();
}
