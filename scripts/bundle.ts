// Writes each package's JavaScript as a few files. Node takes longer to find and link two hundred
// small modules than to run them, and every test file that imports pagewalk would pay for that.
import { readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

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
