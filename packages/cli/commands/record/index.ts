import { Option, type Command } from 'commander';
import { repeated, wholeNumber } from '../../shared/option-parsers.js';
import type { RecordOptions } from './run.js';

export function addRecordCommand(program: Command): void {
  const era = new Option('--era <era>', 'speak only this era (default: legacy, or else modern)');
  program
    .command('record')
    .summary("save a real server's catalog as a scenario")
    .description(
      "Saves a real server's lists, page by page, as a scenario for check --catalog or serve. " +
        'It never calls a tool or changes a definition, and writes nothing if one may hold a secret.',
    )
    .argument('<url|command...>', 'a Streamable HTTP URL, or a stdio command (quoted, or after --)')
    .requiredOption('--out <file>', 'where to write the scenario; - is standard output')
    .option('--force', 'replace the file if it exists')
    .option('--header <header>', 'for a URL: "Name: value"; repeatable', repeated)
    .option(
      '--allow <source>',
      'a source, such as env:NAME, that is no secret; repeatable',
      repeated,
    )
    .addOption(era.choices(['legacy', 'modern']))
    .option('--timeout <ms>', 'for the whole recording', wholeNumber(1, 3_600_000), 60_000)
    .addHelpText(
      'after',
      `
Examples:
  pagewalk record --out catalog.json -- node server.js --read-only
  pagewalk record --out catalog.json http://localhost:3000/mcp --header "Authorization: Bearer …"
  pagewalk check --client sdk --catalog catalog.json`,
    )
    .action(async (words: string[], options: RecordOptions) => {
      const { runRecord } = await import('./run.js');
      process.exitCode = await runRecord(words, options);
    });
}
