// Writes each package's JavaScript as a few files. Node takes longer to find and link two hundred
// small modules than to run them, and every test file that imports pagewalk would pay for that.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { format } from 'prettier';

/** Besides `index`: the files that are started by their path. */
const PROGRAMS: Record<string, string[]> = {
  process: ['index', 'guard-main'],
  server: ['index', 'relay'],
  isolation: ['index', 'child-main', 'watchdog-main'],
  cli: ['main'],
};

for (const name of readdirSync('packages')) {
  const outdir = `dist/${name}`;
  for (const file of readdirSync(outdir, { recursive: true, encoding: 'utf8' })) {
    if (file.endsWith('.js')) rmSync(`${outdir}/${file}`);
  }
  await build({
    entryPoints: (PROGRAMS[name] ?? ['index']).map((entry) => `packages/${name}/${entry}.ts`),
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    // Packages stay apart, so that each class exists once whichever entry point is imported.
    external: ['#*'],
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    logLevel: 'warning',
  });
}

// People read these files, as part of each reproduction.
for (const file of readdirSync('dist/repro/program').filter((name) => name.endsWith('.mjs'))) {
  const filepath = `dist/repro/program/${file}`;
  const style = { filepath, singleQuote: true, printWidth: 120, objectWrap: 'collapse' } as const;
  writeFileSync(filepath, await format(readFileSync(filepath, 'utf8'), style));
}
