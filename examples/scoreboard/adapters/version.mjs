import { readFileSync } from 'node:fs';

/** `name version`, as installed. Not every package exports its package.json. */
export function withVersion(name) {
  const manifest = new URL(`../node_modules/${name}/package.json`, import.meta.url);
  return `${name} ${JSON.parse(readFileSync(manifest, 'utf8')).version}`;
}
