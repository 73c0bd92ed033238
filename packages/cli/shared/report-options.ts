import type { Command } from 'commander';
import type { Output } from './outputs.js';

export interface ReportOptions {
  json?: string;
  junit?: string;
  html?: string;
}

export function addReportOptions(command: Command, title = 'Reports (- is stdout):'): Command {
  return command
    .optionsGroup(title)
    .option('--json <file>', 'the whole report, for merge and repro')
    .option('--junit <file>', 'JUnit XML, for CI')
    .option('--html <file>', 'one page with a diagram of each finding');
}

export function reportOutputs({ json, junit, html }: ReportOptions): Output[] {
  return [
    { option: '--json', path: json },
    { option: '--junit', path: junit },
    { option: '--html', path: html },
  ];
}
