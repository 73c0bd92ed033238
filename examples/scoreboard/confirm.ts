import { mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { UsageError, type Finding, type Report } from '../../dist/kit/index.js';
import { readJsonFile, slugOf, writeTextFile } from '../../dist/report/index.js';
import { renderRepro } from '../../dist/repro/index.js';
import type { Contender } from './contenders.js';
import { HERE, ROOT } from './install.js';

/** What a program that does not use the judge saw. */
export interface Confirmation {
  by: 'repro' | 'script';
  confirmed: boolean;
  output: string;
}

const TIMEOUT_MS = 120_000;
const PLACEHOLDER = /stop\(2, 'Put your client in connect\(\).*/;
// A worker is offered a URL beside the command, and the file serves only the wire that was used.
const CONNECT = `const { default: adapter } = await import(${JSON.stringify(new URL('adapter.ts', import.meta.url).href)});
  const withUrl = (endpoint) => ({ url: async () => 'http://127.0.0.1:0/', ...endpoint });
  return adapter.connect(withUrl(server), neighbours.map(withUrl));`;

/** Gives the folder this SDK under its real name, so that a reproduction runs there unchanged. */
function linkSdk(alias: string, folder: string): void {
  const installed = realpathSync(join(ROOT, 'node_modules', alias));
  const { name } = readJsonFile(join(installed, 'package.json')) as { name: string };
  const link = join(folder, 'node_modules', name);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(installed, link, 'junction');
}

async function observe(
  { key }: Contender,
  by: Confirmation['by'],
  args: string[],
): Promise<Confirmation> {
  const { exitCode, all } = await execa(process.execPath, args, {
    cwd: ROOT,
    env: { SCOREBOARD_CLIENT: key },
    all: true,
    reject: false,
    timeout: TIMEOUT_MS,
  });
  // A crash exits 1 too, so the line has to be there.
  const fault = exitCode === 1 ? /^FAULT: (.*)/m.exec(all)?.[1] : undefined;
  return { by, confirmed: fault !== undefined, output: fault ?? all.slice(-1000) };
}

/** `undefined` for a finding that `pagewalk repro` writes no file for. */
function reproOf(finding: Finding, client: Report['client']): string | undefined {
  try {
    return renderRepro(finding, client).replace(PLACEHOLDER, () => CONNECT);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function runRepro(contender: Contender, file: string): Promise<Confirmation> {
  if (contender.sdk === undefined) return observe(contender, 'repro', ['--import', 'tsx', file]);
  linkSdk(contender.sdk, dirname(file));
  return observe(contender, 'repro', [file]);
}

/** Runs the finding's stand-alone reproduction and, unless that shows the fault, its script. */
export async function confirm(
  contender: Contender,
  finding: Finding,
  client: Report['client'],
  folder: string,
): Promise<Confirmation> {
  const code = reproOf(finding, client);
  const file = join(folder, `${slugOf(finding.id)}.mjs`);
  if (code) writeTextFile(file, code);
  const repro = code ? await runRepro(contender, file) : undefined;
  if (repro?.confirmed) return repro;
  const script = await observe(contender, 'script', [
    '--import',
    'tsx',
    join(HERE, 'scripts.ts'),
    finding.id,
  ]);
  return script.confirmed ? script : (repro ?? script);
}
