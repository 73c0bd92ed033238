import type { Command } from 'commander';
import { mergeReports, readReport } from '#report';
import { checkOutputs } from '../shared/outputs.js';
import { exitCodeOf, printReport, streamBeside, writeReports } from '../shared/publish.js';
import { addReportOptions, reportOutputs, type ReportOptions } from '../shared/report-options.js';

export function addMergeCommand(program: Command): void {
  const command = program
    .command('merge')
    .summary('join the reports of shards')
    .description(
      'Joins the JSON reports of all shards into the report of a single run, and exits as that ' +
        'run would. Given the report of a whole run, it converts it.',
    )
    .argument('<files...>', 'reports from check --json');
  addReportOptions(command)
    .addHelpText(
      'after',
      `
Examples:
  pagewalk merge shard-1.json shard-2.json --json run.json --junit run.xml
  pagewalk merge run.json --html run.html`,
    )
    .action((files: string[], options: ReportOptions) => {
      checkOutputs(reportOutputs(options), files);
      const report = mergeReports(files.map((file) => readReport(file)));
      printReport(report, streamBeside(options));
      writeReports(report, options);
      process.exitCode = exitCodeOf(report);
    });
}
