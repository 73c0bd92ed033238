import { readFileSync, readdirSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';

type Graph = Map<string, string[]>;

/** Static, dynamic and type-only imports alike. */
function importsOf(file: string, source: string): string[] {
  return [...source.matchAll(/\b(?:from |import |import\(\s*)'([.#][^']*)'/g)].map(([, target]) =>
    target!.startsWith('#')
      ? `packages/${target!.slice(1)}/index.ts`
      : posix.join(posix.dirname(file), target!.replace(/\.js$/, '.ts')),
  );
}

/** At least one circle of each tangle, as `a -> b -> a`. */
function circlesIn(graph: Graph): string[] {
  const circles: string[] = [];
  const seen = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const imported of new Set(graph.get(file))) visit(imported, [...path, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

const graphOf = (sources: [string, string][]): Graph =>
  new Map(sources.map(([file, source]) => [file, importsOf(file, source)]));

test('a circle is found through every kind of import', () => {
  const graph = graphOf([
    ['packages/a/index.ts', "export * from './deep/one.js';"],
    ['packages/a/deep/one.ts', "import type { Two } from '../two.js';"],
    ['packages/a/two.ts', "await import('#a');"],
  ]);
  expect(circlesIn(graph)).toEqual([[...graph.keys(), 'packages/a/index.ts'].join(' -> ')]);
});

test('no file in packages/ imports itself by way of others', () => {
  const files = readdirSync('packages', { recursive: true, encoding: 'utf8' })
    .map((file) => `packages/${file.replaceAll(sep, '/')}`)
    .filter((file) => file.endsWith('.ts') && !file.includes('/node_modules/'));
  const circles = circlesIn(graphOf(files.map((file) => [file, readFileSync(file, 'utf8')])));
  expect(circles).toEqual([]);
});
