import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { wallMs, type Row } from './measure.js';

// Inside the package, so that `pagewalk` resolves to it.
const FOLDER = '.cache/bench';
const THIN = "import { thin } from '../../test/zoo/index.js';";

const FILES = {
  'adapter.ts': `${THIN}\nexport default thin();`,
  'thin.test.ts': `${THIN}\nimport { testClient } from 'pagewalk/vitest';\ntestClient(thin());`,
  'vitest.config.mjs': 'export default {};',
};

const COMMANDS = {
  'the CLI': ['../../dist/cli/main.js', 'check', '--client', 'adapter.ts'],
  vitest: ['../../node_modules/vitest/vitest.mjs', 'run', '--reporter=dot'],
};

/** A default run of a right thin client through each front, from a new process to its exit. */
export async function fronts(): Promise<Row[]> {
  mkdirSync(FOLDER, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(`${FOLDER}/${name}`, text);
  const rows: Row[] = [];
  for (const [front, args] of Object.entries(COMMANDS)) {
    const took = await wallMs(() => execa(process.execPath, args, { cwd: FOLDER }));
    const what = `a default run with a right thin client, through ${front}`;
    rows.push({
      what,
      figure: `${(took / 1000).toFixed(1)} s`,
      goal: 'at most 10 s',
      met: took <= 10_000,
    });
  }
  rmSync(FOLDER, { recursive: true });
  return rows;
}
