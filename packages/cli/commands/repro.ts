import type { Command } from 'commander';
import { UsageError, isObject, type Finding, type Report } from '#model';
import {
  addClientOptions,
  clientSourceOf,
  filesOf,
  type ClientOptions,
} from '../shared/client-source.js';
import { watchInterrupt } from '../shared/interrupt.js';
import { STDOUT, checkOutputs, checkReplacing } from '../shared/outputs.js';

interface ReproOptions extends ClientOptions {
  out?: string;
  force?: true;
}

async function savedReport(file: string): Promise<Report> {
  const { readJsonFile, readReport } = await import('#report');
  const content = readJsonFile(file);
  if (isObject(content) && !('findings' in content)) {
    throw new UsageError(`${file}: this is no report; for a scenario, add --client`);
  }
  return readReport(file);
}

/** `hint` is the id that the name of a saved scenario suggests. */
function choose({ findings }: Report, file: string, id?: string, hint?: string): Finding {
  const matching = (name?: string): Finding[] =>
    findings.filter((finding) => finding.id === name || finding.rule === name);
  const hinted = matching(hint);
  const candidates = id !== undefined ? matching(id) : hinted.length > 0 ? hinted : findings;
  if (candidates.length === 1) return candidates[0]!;
  if (findings.length === 0) throw new UsageError(`${file}: there is no finding to reproduce`);
  const problem = candidates.length === 0 ? `there is no finding ${id}` : 'there are several';
  const ids = (candidates.length === 0 ? findings : candidates).map((finding) => finding.id);
  throw new UsageError(`${file}: ${problem}; name one of these findings:\n  ${ids.join('\n  ')}`);
}

async function repro(file: string, id: string | undefined, options: ReproOptions): Promise<void> {
  const { out = STDOUT, force, ...client } = options;
  const source = Object.keys(client).length > 0 ? clientSourceOf(client) : undefined;
  checkOutputs([{ option: '--out', path: out }], [file, ...(source ? filesOf(source) : [])]);
  checkReplacing(out, force);
  let report: Report | undefined;
  if (source) {
    const { loadScenario } = await import('../shared/scenario-source.js');
    const { isolatedCheck } = await import('../shared/isolated-check.js');
    const scenarios = [await loadScenario(file)];
    const interrupt = watchInterrupt();
    report = await isolatedCheck(source, { scenarios }, interrupt.signal);
    if (!report || report.interrupted) {
      process.exitCode = interrupt.exitCode();
      return;
    }
  } else {
    report = await savedReport(file);
  }
  const { renderRepro } = await import('#repro');
  const { writeOutput } = await import('../shared/publish.js');
  const { SAVED_NAME } = await import('./check/replay.js');
  const hint = SAVED_NAME.exec(file)?.slice(1).join('/');
  checkReplacing(out, force); // again, because the file may have appeared meanwhile
  writeOutput(out, renderRepro(choose(report, file, id, hint), report.client));
}

export function addReproCommand(program: Command): void {
  const command = program
    .command('repro')
    .summary('turn a finding into a file for a bug report')
    .description('Turns a finding into one short file that needs only the SDK, not pagewalk.')
    .argument('<file>', 'a report from check --json; with a client, a scenario')
    .argument('[id]', 'the finding, if there are several')
    .option('-o, --out <file>', 'where to write it (default: stdout)')
    .option('--force', 'replace the file if it exists');
  addClientOptions(command, 'To run a scenario first, its client:');
  command
    .addHelpText(
      'after',
      `
Examples:
  pagewalk repro run.json invalid-output-accepted/earlier-page -o repro.mjs
  pagewalk repro .pagewalk/invalid-output-accepted.earlier-page.json --client sdk`,
    )
    .action(repro);
}
