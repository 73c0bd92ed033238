import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const HERE = fileURLToPath(new URL('.', import.meta.url));
export const ROOT = join(HERE, '../..');

export async function installFrameworks(): Promise<void> {
  const lock = readFileSync(join(HERE, 'package-lock.json'), 'utf8');
  const installedLock = join(HERE, 'node_modules/.installed-lock.json');
  if (existsSync(installedLock) && readFileSync(installedLock, 'utf8') === lock) return;
  await execa('npm', ['ci'], { cwd: HERE });
  writeFileSync(installedLock, lock);
}

const ON_WINDOWS = process.platform === 'win32';
const PYTHON_SDK = 'mcp==1.28.1';
const PYTHON_HOME = join(ROOT, '.cache/python-mcp');
export const PYTHON = join(PYTHON_HOME, ON_WINDOWS ? 'Scripts/python.exe' : 'bin/python');

/** Ways to the Python SDK. The first after which it can be imported is taken. */
const PYTHON_RECIPES: [string, ...string[]][][] = [
  [],
  [['micromamba', 'create', '-y', '-p', PYTHON_HOME, '-c', 'conda-forge', PYTHON_SDK]],
  [
    [ON_WINDOWS ? 'py' : 'python3', '-m', 'venv', '--clear', PYTHON_HOME],
    [PYTHON, '-m', 'pip', 'install', PYTHON_SDK],
  ],
];

/** Resolves to the reason if it cannot: the project itself needs no Python. */
export async function installPython(): Promise<string | void> {
  for (const recipe of PYTHON_RECIPES) {
    for (const [command, ...args] of recipe) await execa(command, args, { reject: false });
    if (!(await execa(PYTHON, ['-c', 'import mcp'], { reject: false })).failed) return;
  }
  return `neither micromamba nor Python's venv and pip could install ${PYTHON_SDK}`;
}
