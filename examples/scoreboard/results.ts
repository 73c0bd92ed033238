import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../dist/kit/index.js';
import { readJsonFile, readReport, writeTextFile } from '../../dist/report/index.js';
import { confirm, type Confirmation } from './confirm.js';
import type { Contender } from './contenders.js';
import { HERE, ROOT } from './install.js';

export interface Result {
  report: Report;
  /** By the id of each failing finding. */
  confirmations: Record<string, Confirmation>;
}

const REPORT = 'report.json';
const CONFIRMATIONS = 'confirmations.json';

/** Runs `pagewalk check` as a user would, so a client that spins or crashes is a finding. */
export async function runCheck(
  { key }: Contender,
  folder: string,
  options: string[] = [],
): Promise<void> {
  const report = join(folder, REPORT);
  // An old result must not pass for that of a run that broke.
  for (const file of [CONFIRMATIONS, REPORT]) rmSync(join(folder, file), { force: true });
  const check = [
    'check',
    '--client',
    join(HERE, 'adapter.ts'),
    '--json',
    report,
    '--save-to',
    folder,
  ];
  const { exitCode, stderr } = await execa(
    process.execPath,
    [join(ROOT, 'dist/cli/main.js'), ...check, ...options],
    { env: { SCOREBOARD_CLIENT: key }, reject: false },
  );
  if ((exitCode === 0 || exitCode === 1) && existsSync(report)) return;
  rmSync(report, { force: true });
  throw new Error(`pagewalk check gave no verdict on ${key}:\n${stderr}`);
}

export async function runConfirmations(contender: Contender, folder: string): Promise<void> {
  const { findings, client } = readReport(join(folder, REPORT));
  const confirmations: Result['confirmations'] = {};
  for (const finding of findings.filter(({ severity }) => severity === 'fail')) {
    confirmations[finding.id] = await confirm(contender, finding, client, folder);
  }
  writeTextFile(join(folder, CONFIRMATIONS), JSON.stringify(confirmations, null, 2));
}

export const hasReport = (folder: string): boolean => existsSync(join(folder, REPORT));

export function storedResult(folder: string): Result | undefined {
  if (!existsSync(join(folder, CONFIRMATIONS))) return undefined;
  return {
    report: readReport(join(folder, REPORT)),
    confirmations: readJsonFile(join(folder, CONFIRMATIONS)) as Result['confirmations'],
  };
}
