import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist/cli/main.js');
export const fixture = (name: string) => join(ROOT, 'test/cli/fixtures', name);

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A scratch folder whose path has spaces and non-ASCII letters. Objects are written as JSON. */
export function project(files: Record<string, unknown> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'pagewalk größe 頁 '));
  folders.push(cwd);
  const path = (name: string) => join(cwd, name);
  const write = (name: string, content: unknown) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof content === 'string' ? content : JSON.stringify(content));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const read = (name: string) => readFileSync(path(name), 'utf8');
  const run = (file: string, args: string[]) =>
    execa(file, args, { cwd, reject: false, env: { FORCE_COLOR: '0' } });
  return {
    cwd,
    path,
    write,
    read,
    json: (name: string) => JSON.parse(read(name)),
    run,
    pagewalk: (...args: string[]) => run(process.execPath, [BIN, ...args]),
    /** Runs a printed command line as a person would: pasted into a shell. */
    paste: (line: string) => execa(line, { cwd, reject: false, shell: true }),
  };
}

/** The source of an adapter for the thin client, with these options of fixtures/thin.mjs. */
export function thinAdapter(options = '{}') {
  const thin = new URL('fixtures/thin.mjs', import.meta.url).href;
  return `import { thin } from ${JSON.stringify(thin)};\nexport default thin(${options});\n`;
}

export const idsIn = (report) => report.findings.map(({ id }) => id);

export const replaysIn = (output: string) =>
  [...output.matchAll(/^ {2}Replay: (.*)$/gm)].map(([, line]) => line!);

export const STACK_TRACE = /^\s+at .*:\d+/m;

export const EMPTY_CURSOR = { tools: { pages: [{ items: ['a'], next: '' }, { items: ['b'] }] } };
export const TWO_PAGES = { tools: { pages: [{ items: ['a'] }, { items: ['b'] }] } };

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // A container without an init process keeps its orphans as zombies.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
