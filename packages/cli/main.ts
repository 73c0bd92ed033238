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

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

function messageFor(error: unknown): string {
  if (error instanceof CommanderError) return error.message;
  if (error instanceof UsageError) return `error: ${error.message}`;
  return `error: this is a fault in pagewalk itself\n${(error as Error).stack}`;
}

const program = new Command('pagewalk')
  .description('Finds the tools and validators that an MCP client loses.')
  .version(version)
  .exitOverride()
  // Errors are printed below, where secrets are taken out of them.
  .configureOutput({ outputError() {} })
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
  const ofCommander = error instanceof CommanderError;
  process.exitCode = ofCommander && error.exitCode === 0 ? 0 : 2;
  // Commander also throws after it has printed the help or the version.
  if (!ofCommander || !/^commander\.(help|version)/.test(error.code)) {
    const { errorText } = await import('./shared/error-text.js');
    const hint = ofCommander ? 'Add --help for the options and examples.\n' : '';
    process.stderr.write(`${errorText(messageFor(error))}\n${hint}`);
  }
}
