import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { reportOfHistory } from '#driver';
import { FORMAT_VERSION, UsageError, type Scenario } from '#model';
import { writeTextFile } from '#report';
import { fakeServer, serveStreams } from '#server';
import { watchInterrupt } from '../../shared/interrupt.js';
import { STDOUT, checkOutputs, type Output } from '../../shared/outputs.js';
import { exitCodeOf, printReport, writeReports } from '../../shared/publish.js';
import { reportOutputs, type ReportOptions } from '../../shared/report-options.js';
import { isScenarioFile, loadScenario } from '../../shared/scenario-source.js';
import { historyText } from './history-file.js';

export interface ServeOptions extends ReportOptions {
  http?: true;
  sse?: true;
  history?: string;
  printConfig?: true;
}

function printConfig(entry: object): void {
  process.stdout.write(`${JSON.stringify({ mcpServers: { pagewalk: entry } }, null, 2)}\n`);
}

/** Hosts start servers in a folder and with a PATH of their own, so every path is absolute. */
function stdioEntry(argument: string, outputs: Output[]): object {
  const scenario = isScenarioFile(argument) ? resolve(argument) : argument;
  const files = outputs.flatMap(({ option, path }) => (path ? [option, resolve(path)] : []));
  const args = [realpathSync(process.argv[1]!), 'serve', scenario, ...files];
  return { command: process.execPath, args };
}

function warnOfUnplayedParts({ steps, neighbours }: Scenario): void {
  const parts = [steps?.length && 'steps', neighbours?.length && 'neighbours'].filter(Boolean);
  if (parts.length === 0) return;
  process.stderr.write(
    `note: the scenario has ${parts.join(' and ')}, which only \`check\` plays. ` +
      'What depends on them will not happen here.\n',
  );
}

/** Runs `pagewalk serve` and returns the exit code. */
export async function runServe(argument: string, options: ServeOptions): Promise<number> {
  const scenario = await loadScenario(argument);
  const outputs = [{ option: '--history', path: options.history }, ...reportOutputs(options)];
  const toStdout = outputs.find(({ path }) => path === STDOUT);
  if (toStdout) throw new UsageError(`${toStdout.option} needs a file: stdout is the client's`);
  checkOutputs(outputs, isScenarioFile(argument) ? [argument] : []);
  warnOfUnplayedParts(scenario);
  const wire = options.sse ? 'sse' : options.http ? 'http' : 'stdio';
  if (options.printConfig && wire === 'stdio') {
    printConfig(stdioEntry(argument, outputs));
    return 0;
  }

  const stopped = once(watchInterrupt().signal, 'abort');
  const fake = fakeServer({ pagewalk: FORMAT_VERSION, ...scenario });
  if (wire !== 'stdio') {
    const url = await (options.sse ? fake.sse() : fake.url());
    process.stdout.write(`${url}\n`);
    if (options.printConfig) printConfig({ type: wire, url });
    if (process.stderr.isTTY) process.stderr.write('Serving. Ctrl-C ends it with a verdict.\n');
    const keepAlive = setInterval(() => {}, 60_000);
    await stopped;
    clearInterval(keepAlive);
  } else {
    if (process.stdin.isTTY) {
      process.stderr.write('Speaking MCP on stdin and stdout. See --print-config and --http.\n');
    }
    await Promise.race([serveStreams(fake, process.stdin, process.stdout), stopped]);
    process.stdin.destroy();
  }
  await fake.close();

  if (options.history) writeTextFile(options.history, historyText(fake.history));
  const report = reportOfHistory(scenario, fake.history, wire);
  writeReports(report, options);
  if (process.stderr.isTTY) process.stderr.write('\n');
  if (report.cases.skipped > 0)
    throw new UsageError(`no verdict: ${Object.keys(report.notExercised).join('; ')}`);
  printReport(report, process.stderr);
  return exitCodeOf(report);
}
