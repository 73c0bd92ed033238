import { moduleExtension, type StarterFile } from './adapter-file.js';
import type { Project } from './project.js';

function vitestFile(project: Project, adapter: string, baseline: string): StarterFile {
  const text = `import { fileURLToPath } from 'node:url';
import { testClient } from 'pagewalk/vitest';
import adapter from './${adapter.replace(/ts$/, 'js')}';

// One test for each named case, and one for 200 generated cases.
testClient(adapter, {
  baseline: fileURLToPath(new URL('./${baseline}', import.meta.url)),
});
`;
  return { name: `pagewalk.test${moduleExtension(project)}`, text };
}

/** `here` is an expression of the test file's path. */
const runCommand = (here: string, adapter: string, baseline: string): string => `
test('the client keeps every tool and validator', () => {
  const here = ${here};
  const manifest = createRequire(here).resolve('pagewalk/package.json');
  const check = spawnSync(process.execPath, [
    resolve(manifest, '../dist/cli/main.js'),
    ...['check', '--client', resolve(here, '../${adapter}')],
    ...['--baseline', resolve(here, '../${baseline}')],
  ]);
  if (check.status !== 0) throw new Error(\`\${check.stdout}\${check.stderr}\`);
});
`;

function nodeTestFile({ esm }: Project, adapter: string, baseline: string): StarterFile {
  const text = `// It runs the command line, which loads the adapter and can stop a client that spins.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
${runCommand('fileURLToPath(import.meta.url)', adapter, baseline)}`;
  return { name: `pagewalk.test${moduleExtension({ esm, typescript: false })}`, text };
}

function jestFile(project: Project, adapter: string, baseline: string): StarterFile {
  const typed = project.has('ts-jest');
  const text = `// It runs the command line, so Jest needs no set-up for ES modules or for the adapter.
const { spawnSync } = process.getBuiltinModule('node:child_process');
const { createRequire } = process.getBuiltinModule('node:module');
const { resolve } = process.getBuiltinModule('node:path');
${runCommand(`expect.getState().testPath${typed ? '!' : ''}`, adapter, baseline)}`;
  return { name: `pagewalk.test.${typed ? 'ts' : 'js'}`, text };
}

const TEST_FILES = { vitest: vitestFile, jest: jestFile, 'node:test': nodeTestFile };

/** The test that runs the adapter. All three files lie in one folder. */
export function testFile(project: Project, adapter: string, baseline: string): StarterFile {
  return TEST_FILES[project.runner](project, adapter, baseline);
}
