import type { Command } from 'commander';
import type { Report } from '#model';
import { renderHtml, renderJson, renderJunit } from '#report';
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

type ReportOutput = Output & { render: (report: Report) => string };

export function reportOutputs({ json, junit, html }: ReportOptions): ReportOutput[] {
  return [
    { option: '--json', path: json, render: renderJson },
    { option: '--junit', path: junit, render: renderJunit },
    { option: '--html', path: html, render: renderHtml },
  ];
}
