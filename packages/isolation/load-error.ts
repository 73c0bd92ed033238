import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { messageOf } from '#model';

/** `:line:column` from the first line of a stack trace that names the file. */
function placeIn(stack: string, path: string): string | undefined {
  const file = realpathSync(path);
  return stack
    .split('\n')
    .map((line) => line.split(line.includes('file:') ? pathToFileURL(file).href : file)[1])
    .map((after = '') => /^(:\d+){1,2}/.exec(after)?.[0])
    .find(Boolean);
}

function placeOf(error: unknown, path: string): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const place = placeIn(error.stack ?? '', path);
  if (place || !(error instanceof SyntaxError) || !/\.m?js$/.test(path)) return place;
  // `import()` keeps the place of a syntax error to itself.
  const check = spawnSync(process.execPath, ['--check', realpathSync(path)], { encoding: 'utf8' });
  return placeIn(check.stderr, path);
}

/** Why an adapter file could not be imported: the file, the place and the cause. */
export function describeLoadError(path: string, error: unknown): string {
  const [message = ''] = messageOf(error).split('\nRequire stack:');
  // A compile error names its own file, which may be one that the adapter imports.
  const [, compiled, cause = message] =
    /^Transform failed.*\n(.*): ERROR: (.*)/.exec(message) ?? [];
  const place = compiled ? placeIn(compiled, path) : placeOf(error, path);
  const elsewhere = compiled && !place ? `${compiled}: ` : '';
  const hint = cause.includes('Top-level await')
    ? '\nThe project is CommonJS: name the file .mts, or export the promise without `await`.'
    : '';
  return `${path}${place ?? ''}: the adapter does not load: ${elsewhere}${cause}${hint}`;
}
