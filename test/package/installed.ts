import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT, project } from '../cli/support.js';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const pinned = (name: string) => `${name}@${devDependencies[name]}`;

/** A user's project outside the checkout, with the packed package beside its own SDKs. */
export async function installPacked() {
  const user = project({ 'package.json': { name: 'user', private: true, type: 'module' } });
  const pack = ['pack', '--ignore-scripts', '--silent', '--pack-destination', user.cwd];
  const { stdout } = await execa('npm', pack, { cwd: ROOT });
  const tarball = user.path(stdout.trim().split('\n').at(-1)!);
  const packages = ['@modelcontextprotocol/sdk', '@modelcontextprotocol/client', '@types/node'];
  const install = ['install', '--prefer-offline', '--no-audit', '--no-fund', '--ignore-scripts'];
  await execa('npm', [...install, tarball, ...packages.map(pinned)], { cwd: user.cwd });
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
