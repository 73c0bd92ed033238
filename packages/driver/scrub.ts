import { BoundedCache } from '#model';

const MAX_LENGTH = 240;
const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|session/i;

/** What differs between two runs, or must not be written down. */
const MASKS: [RegExp, string][] = [
  [/\b[a-z]+:\/\/(127\.0\.0\.1|localhost|\[::1\])[^\s'")]*/gi, '<url>'],
  [/(127\.0\.0\.1|localhost):\d+/g, '<address>'],
  [/(\w:\/\/)[^\s/@]+@/g, '$1<credentials>@'],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, '$1 <credentials>'],
  [/\b([\w-]*(?:key|token|secret|password)=)[^\s&'"]+/gi, '$1<credentials>'],
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<id>'],
  [/\b\d{4}-\d\d-\d\dT[\d:.]+Z?/g, '<time>'],
  [/\b\d+(\.\d+)? ?ms\b/g, '<duration>'],
  [
    /(?<=^|[\s'"(])(file:\/\/\/|[A-Za-z]:\\|\/(home|Users|root|tmp|var|private|usr|opt|srv|mnt|app)\/)[^\s'")]*/g,
    '<path>',
  ],
];

const scrubbed = new BoundedCache<string>(1000);

function mask(error: string): string {
  const folder = process.cwd();
  let text = folder.length > 1 ? error.replaceAll(folder, '.') : error;
  for (const [name, value = ''] of environment()) {
    if (value.length >= (SECRET_NAME.test(name) ? 6 : 12))
      text = text.replaceAll(value, '<environment>');
  }
  for (const [pattern, replacement] of MASKS) text = text.replace(pattern, replacement);
  text = text.replace(/\s+/g, ' ').trim();
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}

/** A client's error as one short line without a time, port, path, credential or environment value. */
export function scrub(error: string): string {
  const start = error.slice(0, 20 * MAX_LENGTH);
  return scrubbed.get(start, () => mask(start));
}

let variables: [string, string | undefined][] | undefined;

/** Reading the environment is slow, so it is read once for each run. Long values go first. */
function environment(): [string, string | undefined][] {
  return (variables ??= Object.entries(process.env).sort(
    ([, a = ''], [, b = '']) => b.length - a.length,
  ));
}

export function forgetEnvironment(): void {
  variables = undefined;
  scrubbed.clear();
}
