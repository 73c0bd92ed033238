import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT, project } from '../cli/support.js';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const pinned = (name: string) => `${name}@${devDependencies[name]}`;

/** Packs the build into a folder, and returns the tarball's path. */
export async function pack(folder: string) {
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder];
  const { stdout } = await execa('npm', args, { cwd: ROOT });
  return join(folder, stdout.trim().split('\n').at(-1)!);
}

export async function npmInstall(cwd: string, packages: string[]) {
  const options = ['--prefer-offline', '--no-audit', '--no-fund', '--ignore-scripts'];
  await execa('npm', ['install', ...options, ...packages], { cwd });
}

/** A user's project outside the checkout, with the packed package beside its own SDKs. */
export async function installPacked() {
  const user = project({ 'package.json': { name: 'user', private: true, type: 'module' } });
  const tarball = await pack(user.cwd);
  const packages = ['@modelcontextprotocol/sdk', '@modelcontextprotocol/client', '@types/node'];
  await npmInstall(user.cwd, [tarball, ...packages.map(pinned)]);
  // Test runners are large, and which copy runs does not matter.
  for (const runner of ['vitest', 'jest']) {
    const path = join('node_modules', runner);
    symlinkSync(join(ROOT, path), user.path(path), 'junction');
  }
  return { ...user, tarball };
}

/** Runs a development tool of the checkout in another folder. */
export function tool(name: string, args: string[], cwd: string) {
  return execa(name, args, { cwd, preferLocal: true, localDir: ROOT, reject: false, all: true });
}
