import { failed, messageOf, UsageError, type Report } from '#model';
import { renderTerminal, writeTextFile, type TerminalOptions } from '#report';
import { STDOUT } from './outputs.js';
import { reportOutputs, type ReportOptions } from './report-options.js';

export function writeOutput(path: string, text: string): void {
  if (path === STDOUT) process.stdout.write(text);
  else writeTextFile(path, text);
}

/** Where text for people goes: stdout, unless a report has taken it. */
export function streamBeside(options: ReportOptions): NodeJS.WriteStream {
  const isTaken = reportOutputs(options).some(({ path }) => path === STDOUT);
  return isTaken ? process.stderr : process.stdout;
}

export function printReport(
  report: Report,
  stream: NodeJS.WriteStream,
  replay?: TerminalOptions['replay'],
): void {
  const { FORCE_COLOR } = process.env;
  const colour = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && stream.hasColors();
  stream.write(renderTerminal(report, { colour, replay }));
}

/** Writes each report file that was asked for. One that fails does not cost the others. */
export function writeReports(report: Report, options: ReportOptions): void {
  const problems: string[] = [];
  for (const { path, render } of reportOutputs(options)) {
    try {
      if (path !== undefined) writeOutput(path, render(report));
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
}

/** A run that was cut short, or that judged nothing, is no pass. */
export function exitCodeOf(report: Report): 0 | 1 {
  const { noVerdict, ...judged } = report;
  if (failed(judged)) return 1;
  if (noVerdict) throw new UsageError(`no verdict: ${noVerdict}`);
  if (report.interrupted) throw new UsageError('no verdict: the run was stopped before its end');
  // One shard of a small run can be left without a case; `merge` judges the whole.
  if (report.cases.total === report.cases.skipped && !report.shard) {
    throw new UsageError('no verdict: no case could be judged');
  }
  return 0;
}
