import { realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { messageOf } from '#model';

/** `:line:column` of the innermost stack frame that lies in the adapter file. */
function placeIn(path: string, error: unknown): string {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const file = realpathSync(path);
  for (const line of stack.split('\n')) {
    const [, after] = line.split(line.includes('file:') ? pathToFileURL(file).href : file);
    const place = /^(:\d+){1,2}/.exec(after ?? '');
    if (place) return place[0];
  }
  return '';
}

/** Why an adapter file could not be imported: the file, the place and the cause. */
export function describeLoadError(path: string, error: unknown): string {
  const [cause = ''] = messageOf(error).split('\nRequire stack:');
  // The message of a compile error holds the place already.
  const compileError = /^Transform failed.*\n.*?(:\d+:\d+): ERROR: (.*)/.exec(cause);
  const place = compileError?.[1] ?? placeIn(path, error);
  const hint = cause.includes('Top-level await')
    ? '\nThe project is CommonJS: name the file .mts, or export the promise without `await`.'
    : '';
  return `${path}${place}: the adapter does not load: ${compileError?.[2] ?? cause}${hint}`;
}
