#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { UsageError } from '#model';
import { addCheckCommand } from './commands/check/index.js';
import { addExplainCommand } from './commands/explain.js';
import { addInitCommand } from './commands/init/index.js';
import { addMergeCommand } from './commands/merge.js';
import { addRecordCommand } from './commands/record/index.js';
import { addReproCommand } from './commands/repro.js';
import { addScenariosCommand } from './commands/scenarios.js';
import { addServeCommand } from './commands/serve/index.js';
import { errorText } from './shared/error-text.js';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const program = new Command('pagewalk')
  .description('Finds the tools and validators that an MCP client loses.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(errorText(text)) })
  .showHelpAfterError('Add --help for the options and examples.')
  .addHelpText(
    'after',
    `
Examples:
  pagewalk check --client sdk       check this project's own copy of the SDK
  pagewalk init                     write an adapter and a test for your client
  pagewalk explain catalog-stale    what a rule means, and the usual fixes`,
  );

addCheckCommand(program);
addInitCommand(program);
addExplainCommand(program);
addScenariosCommand(program);
addReproCommand(program);
addServeCommand(program);
addRecordCommand(program);
addMergeCommand(program);

// A reader that has seen enough, such as `head`, must not cost the run its files and exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof CommanderError)) {
    const text =
      error instanceof UsageError
        ? error.message
        : `this is a fault in pagewalk itself\n${(error as Error).stack}`;
    process.stderr.write(`error: ${errorText(text)}\n`);
  }
}
