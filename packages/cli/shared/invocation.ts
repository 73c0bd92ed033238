import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';

/** This folder and those above it, nearest first. */
function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The words that start pagewalk when they are pasted into a shell in this folder. */
export function invocation(): string[] {
  const installed = foldersUpFrom(process.cwd()).some((folder) =>
    existsSync(join(folder, 'node_modules', '.bin', 'pagewalk')),
  );
  if (installed) return ['npx', 'pagewalk'];
  const script = process.argv[1]!;
  const isGlobal = basename(script) === 'pagewalk' && basename(dirname(script)) !== '.bin';
  if (isGlobal) return ['pagewalk'];
  const nearby = relative(process.cwd(), script);
  return ['node', nearby.length < script.length ? nearby : script];
}
