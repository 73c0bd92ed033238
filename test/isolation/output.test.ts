import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { BIN, TWO_PAGES, project, thinAdapter } from '../cli/support.js';

const LINES = 2000;
/** In one go, and far more than a pipe holds. The last line has no line break. */
const PRINT = `
for (let n = 1; n < ${LINES}; n++) (n % 2 ? console.log : console.error)(n, 'é'.repeat(500));
process.stdout.write('${LINES}');`;

const numbersIn = (stderr: string) =>
  [...stderr.matchAll(/^client: (\d+)(?: é{500})?$/gm)].map(([, number]) => Number(number));
const ALL = Array.from({ length: LINES }, (_, index) => index + 1);

async function verbose(files, ...args: string[]) {
  const here = project({ ...files, 'case.json': TWO_PAGES });
  return (await here.pagewalk('check', '--scenario', 'case.json', '--verbose', ...args)).stderr;
}

describe('--verbose shows all that a client prints, in order, before it', () => {
  it.each([
    ['exits', 'process.exit(0);'],
    ['is killed', 'process.kill(process.pid, "SIGKILL");'],
    ['spins', 'for (;;);'],
  ])('%s', async (_, end) => {
    const adapter = thinAdapter(`{ onPage() { ${PRINT} ${end} } }`);
    const stderr = await verbose({ 'a.mjs': adapter }, '--client', 'a.mjs', '--timeout-ms', '1000');
    expect(numbersIn(stderr)).toEqual(ALL);
  });

  it('is stopped at the end of the run', async () => {
    const adapter = thinAdapter().replace('thin({})', `{ ...thin(), stop() { ${PRINT} } }`);
    expect(numbersIn(await verbose({ 'a.mjs': adapter }, '--client', 'a.mjs'))).toEqual(ALL);
  });

  it('leaves, as a worker whose input has ended', async () => {
    const worker = `
      import { createInterface } from 'node:readline';
      for await (const line of createInterface({ input: process.stdin })) {
        const { id, op } = JSON.parse(line);
        const answer = op === 'hello' ? { value: { name: 'w' } } : { error: 'no' };
        console.log(JSON.stringify({ id, ...answer }));
      }
      process.stdout.write('1\\n2');`;
    const stderr = await verbose({ 'w.mjs': worker }, '--worker', `"${process.execPath}" w.mjs`);
    expect(numbersIn(stderr)).toEqual([1, 2]);
  });
});

it('keeps the unfinished lines of two jobs apart', async () => {
  const adapter = `process.stdout.write('1');\n${thinAdapter()}`;
  const stderr = await verbose({ 'a.mjs': adapter }, '--client', 'a.mjs', '--jobs', '2');
  expect(numbersIn(stderr)).toEqual([1, 1]);
});

it('needs no temporary folder, and leaves no file', async () => {
  const { cwd, path } = project({ 'a.mjs': `console.log(1);\n${thinAdapter()}` });
  const args = [BIN, 'check', '--client', 'a.mjs', '--scenario', 'two-pages'];
  const { stderr } = await execa(process.execPath, args, { cwd, env: { TMPDIR: path('none') } });
  expect(numbersIn(stderr)).toEqual([1]);
  expect(readdirSync(cwd)).toEqual(['a.mjs']);
});
