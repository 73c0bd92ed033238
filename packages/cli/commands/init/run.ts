import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { SDK_PACKAGES } from '#adapters';
import { FORMAT_VERSION, UsageError } from '#model';
import { quoteCommand, safeLines } from '#report';
import { invocation } from '../../shared/invocation.js';
import { folderProblem } from '../../shared/outputs.js';
import { adapterFile } from './adapter-file.js';
import { readProject, type Project } from './project.js';
import { testFile } from './test-file.js';

const BASELINE = {
  name: 'pagewalk.baseline.json',
  text: `${JSON.stringify({ pagewalk: FORMAT_VERSION, findings: [] }, null, 2)}\n`,
};

function describe({ sdk, runner, typescript, esm }: Project): string {
  const language = `${typescript ? 'TypeScript' : 'JavaScript'}, ${esm ? 'ESM' : 'CommonJS'}`;
  return `This project: ${sdk === 'none' ? 'no MCP SDK' : SDK_PACKAGES[sdk]}, ${runner}, ${language}.`;
}

function nextSteps(
  project: Project,
  paths: Record<'adapter' | 'test' | 'baseline', string>,
): string {
  const check = [...invocation(), 'check', '--client', paths.adapter];
  const runner = project.runner === 'node:test' ? ['node', '--test'] : ['npx', project.runner];
  const steps: [string, string[]][] = [
    ['Run the adapter as it is, then put your own client into it:', check],
    [
      'The test fails on each finding. To accept those that you will fix later:',
      [...check, '--baseline', paths.baseline, '--update-baseline'],
    ],
    ['Run the test:', [...runner, ...(project.runner === 'vitest' ? ['run'] : []), paths.test]],
  ];
  if (!project.has('pagewalk')) {
    steps.unshift(['Add pagewalk to the project:', ['npm', 'install', '--save-dev', 'pagewalk']]);
  }
  return steps.map(([why, argv], at) => `${at + 1}. ${why}\n     ${quoteCommand(argv)}`).join('\n');
}

export function runInit(dir: string | undefined): void {
  const project = readProject();
  const folder = relative('.', resolve(dir ?? project.testFolder)) || '.';
  const problem = folderProblem(folder);
  if (problem) throw new UsageError(`cannot write the files: ${problem}`);
  const adapter = adapterFile(project);
  const test = testFile(project, adapter.name, BASELINE.name);
  const pathOf = (file: { name: string }): string => join(folder, file.name);

  const files = [adapter, test, BASELINE];
  const missing = files.filter((file) => !lstatSync(pathOf(file), { throwIfNoEntry: false }));
  if (missing.length === 0) {
    throw new UsageError(`nothing written: ${files.map(pathOf).join(', ')} exist already`);
  }
  mkdirSync(folder, { recursive: true });
  for (const file of missing) writeFileSync(pathOf(file), file.text, { flag: 'wx' });

  const done = files.map(
    (file) => `  ${missing.includes(file) ? 'wrote' : 'kept '} ${pathOf(file)}`,
  );
  const paths = { adapter: pathOf(adapter), test: pathOf(test), baseline: pathOf(BASELINE) };
  const lines = [describe(project), ...done, '', nextSteps(project, paths), ''];
  process.stdout.write(safeLines(lines.join('\n')));
}
