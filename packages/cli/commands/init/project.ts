import { existsSync } from 'node:fs';
import { SDK_PACKAGES } from '#adapters';
import { UsageError, isObject } from '#model';
import { readJsonFile } from '#report';

/** What `init` needs to know of the project in the working folder. */
export interface Project {
  sdk: 'v1' | 'v2' | 'none';
  runner: 'vitest' | 'jest' | 'node:test';
  typescript: boolean;
  esm: boolean;
  /** Where its tests live, or `.`. */
  testFolder: string;
  has(dependency: string): boolean;
}

const SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export function readProject(): Project {
  if (!existsSync('package.json')) {
    throw new UsageError("no package.json here; run init in your project's folder");
  }
  const manifest = readJsonFile('package.json');
  if (!isObject(manifest)) throw new UsageError('package.json: expected a JSON object');
  const has = (dependency: string): boolean =>
    SECTIONS.map((key) => manifest[key]).some((names) => isObject(names) && dependency in names);
  return {
    sdk: (['v2', 'v1'] as const).find((sdk) => has(SDK_PACKAGES[sdk])) ?? 'none',
    runner: (['vitest', 'jest'] as const).find(has) ?? 'node:test',
    typescript: has('typescript') || existsSync('tsconfig.json'),
    esm: manifest.type === 'module',
    testFolder: ['test', 'tests'].find((folder) => existsSync(folder)) ?? '.',
    has,
  };
}
