import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { UsageError, messageOf } from '#model';
import { describeSyntaxError } from './json-syntax.js';

const MIB = 1024 * 1024;
/** The largest scenario, catalog, baseline or report that the kit reads. */
export const MAX_FILE_BYTES = 64 * MIB;

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EEXIST: 'a part of the path is a file, not a folder',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'the file is not UTF-8 text; save it as UTF-8',
};

function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function readText(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) {
      throw new Error(stats.isDirectory() ? SYSTEM_CAUSES.EISDIR : 'it is not a regular file');
    }
    if (stats.size > MAX_FILE_BYTES) {
      throw new Error(`the file is larger than the limit of ${MAX_FILE_BYTES / MIB} MiB`);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new UsageError(`${path}: ${causeOf(error)}`);
  }
}

function parseJson(text: string, path: string): unknown {
  if (text.trim() === '') throw new UsageError(`${path}: the file is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${path}: ${describeSyntaxError(text, messageOf(error))}`);
  }
}

/** Throws a `UsageError` with the file, the place and the cause. */
export function readJsonFile(path: string): unknown {
  return parseJson(readText(path), path);
}

/** The one value of a JSON file, or each value of JSON Lines: a file whose first line is whole. */
export function readJsonValues(path: string): { line: number; value: unknown }[] {
  const text = readText(path);
  const values: { line: number; value: unknown }[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    try {
      values.push({ line: index + 1, value: JSON.parse(line) });
    } catch {
      if (values.length === 0) break;
      // Once more in its place, for an error with the line's number.
      parseJson('\n'.repeat(index) + line, path);
    }
  }
  return values.length > 0 ? values : [{ line: 1, value: parseJson(text, path) }];
}

/** Writes the whole file or leaves the old one, and makes the folders on the way. */
export function writeTextFile(path: string, text: string): void {
  const require = createRequire(import.meta.url);
  const atomic = require('write-file-atomic') as typeof import('write-file-atomic');
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming onto a pipe or a device would replace it.
    if (existing && !existing.isFile()) writeFileSync(path, text);
    else atomic.sync(path, text);
  } catch (error) {
    throw new UsageError(`${path}: cannot write: ${causeOf(error)}`);
  }
}
