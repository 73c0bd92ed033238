// Runs the benchmarks whose names start with an argument, or all but `long`, each in a new process.
import { existsSync } from 'node:fs';
import { execaNode } from 'execa';
import type { Row } from './measure.js';

const PYTHON = '.cache/python-mcp-1.28.1/bin/python';

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  case: async () => (await import('./one-case.js')).oneCase(),
  overhead: async () => (await import('./overhead.js')).overhead(),
  start: async () => (await import('./cold-start.js')).coldStart(),
  'worker-node': async () =>
    (await import('./worker.js')).workerSpeed(
      [process.execPath, 'bench/sdk-worker.mjs'],
      'sdk 1.30.0',
    ),
  async 'worker-python'() {
    if (!existsSync(PYTHON)) return [{ what: 'a Python worker', figure: `skipped: no ${PYTHON}` }];
    return (await import('./worker.js')).workerSpeed(
      [PYTHON, 'examples/python/worker.py'],
      'the Python SDK',
    );
  },
  'scale-serve': async () => (await import('./scale.js')).scale('serve'),
  'scale-judge': async () => (await import('./scale.js')).scale('probe, judge and report'),
  'scale-registry': async () => (await import('./scale.js')).scale('registry'),
  'run-memory': async () => (await import('./runs.js')).defaultRun('memory'),
  'run-fronts': async () => (await import('./fronts.js')).fronts(),
  'run-http': async () => (await import('./runs.js')).defaultRun('http'),
  'run-stdio': async () => (await import('./runs.js')).defaultRun('stdio'),
  long: async () => (await import('./runs.js')).longRun(),
};

const asked = process.argv.slice(2);
if (asked[0] === '--here') {
  for (const { what, figure, goal, met } of (await BENCHMARKS[asked[1] ?? '']?.()) ?? []) {
    console.log(`${what}\n    ${figure}${goal ? `; goal ${goal}: ${met ? 'met' : 'MISSED'}` : ''}`);
  }
} else {
  const names = Object.keys(BENCHMARKS);
  const chosen = names.filter((name) =>
    asked.length > 0 ? asked.some((start) => name.startsWith(start)) : name !== 'long',
  );
  if (chosen.length === 0) throw new Error(`The benchmarks are: ${names.join(', ')}`);
  for (const name of chosen) {
    const nodeOptions = ['--expose-gc', '--import', 'tsx'];
    // Without the workspace's `paths`, so that the build is measured and not the sources.
    const env = { TSX_TSCONFIG_PATH: 'bench/tsconfig.run.json' };
    await execaNode('bench/main.ts', ['--here', name], {
      nodeOptions,
      env,
      stdio: 'inherit',
      ipc: false,
    });
  }
}
