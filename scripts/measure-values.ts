// Measures for how many schemas values are found.
//   tsx scripts/measure-values.ts <JSON Schema Test Suite folder> <saved tools/list result> [--misses]
// The suite's instances only select schemas and check `fits`; they are never candidates.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import type { Json } from '#model';
import { valuesOf } from '#values';

export interface SuiteGroup {
  name: string;
  schema: unknown;
  tests: { description: string; data: Json; valid: boolean }[];
}

export function readSuite(folder: string): SuiteGroup[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  return files.sort().flatMap((file) => {
    const text = readFileSync(join(folder, file), 'utf8');
    const groups = JSON.parse(text) as (SuiteGroup & { description: string })[];
    return groups.map((group) => ({ ...group, name: `${file}: ${group.description}` }));
  });
}

/** The documents that the suite serves to validators, and the meta-schemas. */
const REMOTE = /^https?:\/\/(localhost:1234|json-schema\.org)\//;

/** Whether every `$ref` and `$schema` leads to the schema itself or to the standard dialect. */
function isSelfContained(schema: unknown): boolean {
  const ids = new Set(['https://example.com/']);
  const references: string[] = [];
  const visit = (node: unknown, base: string): void => {
    if (typeof node !== 'object' || node === null) return;
    const { $id, $ref, $dynamicRef, $schema } = node as Record<string, unknown>;
    const resolve = (uri: string): string => new URL(uri, base).href.replace(/#.*/, '');
    if (typeof $id === 'string') ids.add((base = resolve($id)));
    for (const uri of [$ref, $dynamicRef])
      if (typeof uri === 'string') references.push(resolve(uri));
    if (typeof $schema === 'string' && !$schema.includes('json-schema.org'))
      references.push($schema);
    for (const child of Object.values(node)) visit(child, base);
  };
  visit(schema, 'https://example.com/');
  return references.every((uri) => ids.has(uri) || !REMOTE.test(uri));
}

export function measureSuite(groups: SuiteGroup[]) {
  const eligible = groups.filter(
    ({ schema, tests }) =>
      isSelfContained(schema) &&
      tests.some(({ valid }) => valid) &&
      tests.some(({ valid }) => !valid),
  );
  const misses: string[] = [];
  let dialectOnly = 0;
  for (const { name, schema } of eligible) {
    const { reason, invalid } = valuesOf(schema);
    const kinds = Object.keys(invalid).join();
    if (reason || !kinds) misses.push(`${name}: ${reason ?? 'no invalid value'}`);
    else if (kinds === 'dialect') dialectOnly++;
  }
  const answers = groups.flatMap(({ name, schema, tests }) =>
    tests.map((test) => ({ name, test, fits: valuesOf(schema).fits(test.data) })),
  );
  const decided = answers.filter(({ fits }) => fits !== undefined);
  const wrong = decided
    .filter(({ test, fits }) => fits !== test.valid)
    .map(({ name, test }) => `${name}: ${test.description}`);
  const counts = { instances: answers.length, decided: decided.length };
  return { eligible: eligible.length, misses, dialectOnly, wrong, ...counts };
}

export function measureCatalog(path: string) {
  const { tools } = JSON.parse(readFileSync(path, 'utf8')) as {
    tools: { name: string; inputSchema: unknown }[];
  };
  const missed = tools.filter((tool) => valuesOf(tool.inputSchema).valid === undefined);
  return { tools: tools.length, misses: missed.map((tool) => tool.name) };
}

function main(): void {
  const options = { misses: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [folder, catalogPath] = positionals;
  if (!folder || !catalogPath) throw new Error('Give the suite folder and a catalog file.');
  const catalog = measureCatalog(catalogPath);
  const suite = measureSuite(readSuite(folder));
  const both = suite.eligible - suite.misses.length;
  console.log(
    `tools with valid arguments: ${catalog.tools - catalog.misses.length} of ${catalog.tools}`,
  );
  console.log(
    `self-contained schemas with both values: ${both} of ${suite.eligible} ` +
      `(${((100 * both) / suite.eligible).toFixed(1)}%); ` +
      `for ${suite.dialectOnly} the only invalid value is of the kind "dialect"`,
  );
  console.log(
    `suite instances that fits() decides: ${suite.decided} of ${suite.instances}; ` +
      `wrongly: ${suite.wrong.length}`,
  );
  if (values.misses) console.log([...catalog.misses, ...suite.misses, ...suite.wrong].join('\n'));
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) main();
