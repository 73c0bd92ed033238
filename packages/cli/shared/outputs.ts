import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { UsageError } from '#model';

/** The file name that stands for standard output. */
export const STDOUT = '-';

export interface Output {
  option: string;
  path: string | undefined;
}

/** The path itself if it exists, else the closest folder above it that does. */
function closestExisting(path: string): string {
  const absolute = resolve(path);
  const parent = dirname(absolute);
  return existsSync(absolute) || parent === absolute ? absolute : closestExisting(parent);
}

/** One spelling for all the paths that lead to a file, whether or not it exists yet. */
export function canonical(path: string): string {
  const existing = closestExisting(path);
  return join(realpathSync.native(existing), relative(existing, resolve(path)));
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Why files can't be made in this folder, which need not exist yet. */
export function folderProblem(folder: string): string | undefined {
  const existing = closestExisting(folder);
  if (!statSync(existing).isDirectory()) return `${existing} is not a folder`;
  return isWritable(existing) ? undefined : `${existing} is not writable`;
}

function fileProblem(path: string): string | undefined {
  if (path === '') return 'the file name is empty';
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats?.isDirectory() || /[\\/]$/.test(path)) return 'it is a folder; name a file';
  if (stats && !stats.isFile()) return 'it is not a regular file';
  if (stats && !isWritable(path)) return 'it is not writable';
  // A file is written beside its place and then renamed.
  return folderProblem(dirname(canonical(path)));
}

/** Refuses, before any work is done, an output that can't be written or would destroy something. */
export function checkOutputs(outputs: Output[], inputs: string[]): void {
  const taken = new Map(inputs.map((path) => [canonical(path), 'it is an input of this command']));
  for (const { option, path } of outputs) {
    if (path === undefined) continue;
    const target = path === STDOUT ? STDOUT : canonical(path);
    const problem = taken.get(target) ?? (path === STDOUT ? undefined : fileProblem(path));
    if (problem) throw new UsageError(`${option} ${path}: ${problem}`);
    taken.set(target, `${option} writes there too`);
  }
}

/** Refuses an `--out` that would replace a file, which its user may have edited. */
export function checkReplacing(out: string, force: boolean | undefined): void {
  if (out !== STDOUT && !force && existsSync(out)) {
    throw new UsageError(`--out ${out}: the file exists; add --force to replace it`);
  }
}
