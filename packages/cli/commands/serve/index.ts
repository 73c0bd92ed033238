import { Option, type Command } from 'commander';
import { addReportOptions } from '../../shared/report-options.js';
import type { ServeOptions } from './run.js';

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .summary('serve one scenario to any client')
    .description(
      'Serves one scenario on stdio or HTTP. At the end of input (stdio), SIGINT or SIGTERM it ' +
        'judges what the wire alone proves, on stderr.',
    )
    .argument('<name|file>', 'a case of the corpus, or a scenario file')
    .option('--http', 'Streamable HTTP on 127.0.0.1; prints the URL first')
    .addOption(
      new Option('--sse', 'HTTP+SSE of 2024-11-05 on 127.0.0.1; prints the URL first').conflicts(
        'http',
      ),
    )
    .option('--print-config', 'print an mcpServers entry; on stdio, do only that')
    .option('--history <file>', 'on exit, write what happened as JSON');
  addReportOptions(command, 'Reports, written on exit:')
    .addHelpText(
      'after',
      `
Examples:
  pagewalk serve empty-cursor --http
  pagewalk serve ./my-case.json --history history.json
  pagewalk serve empty-cursor --html verdict.html --print-config`,
    )
    .action(async (argument: string, options: ServeOptions) => {
      const { runServe } = await import('./run.js');
      process.exitCode = await runServe(argument, options);
    });
}
