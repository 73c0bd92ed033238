import type { Command } from 'commander';
import { addClientOptions } from '../../shared/client-source.js';
import * as parse from '../../shared/option-parsers.js';
import { addReportOptions } from '../../shared/report-options.js';
import type { CheckOptions } from './options.js';

const MAX_RUNS = 10_000_000;
const MAX_JOBS = 64;
const MAX_MS = 600_000;

const EXAMPLES = `
Exit code: 0 nothing fails; 1 a finding fails; 2 wrong usage, a bad file or a
broken adapter. Ctrl-C reports what was found so far.

Examples:
  pagewalk check --client sdk
  pagewalk check --client ./adapter.ts --seed random --runs 2000 --html run.html
  pagewalk check --client ./adapter.ts --baseline known.json --update-baseline
  pagewalk check --client ./adapter.ts --shard 1/4 --json shard-1.json
  pagewalk check --worker "python worker.py" --jobs 2
  pagewalk check --command "node client.js" --runs 0`;

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .summary('run a client against the corpus and generated servers')
    .description('Runs a client against the corpus, then generated cases, and shrinks what fails.');
  addClientOptions(command, 'The client (one of the first three):');
  command
    .optionsGroup('Cases:')
    .option('--runs <n>', 'generated cases (default: 200)', parse.wholeNumber(0, MAX_RUNS))
    .option('--seed <n|random>', 'for the generated cases (default: 1)', parse.seed)
    .option('--no-corpus', 'leave the named cases out')
    .option('--scenario <name|file>', 'run only this one; repeatable', parse.repeated)
    .option('--catalog <file>', "lay out a real server's definitions")
    .option('--shard <i/n>', 'run one part of the cases; see merge', parse.shard)
    .option('--jobs <n>', 'clients side by side (default: 1)', parse.wholeNumber(1, MAX_JOBS))
    .optionsGroup('Verdict:')
    .option('--rule <rule=setting>', 'off, warn or fail; repeatable', parse.ruleSetting)
    .option('--baseline <file>', 'known findings, which do not fail the run')
    .option('--update-baseline', 'add new findings to it, and drop fixed ones')
    .option(
      '--settle-ms <ms>',
      'for a change to show (default: 60000; warns past 5000)',
      parse.wholeNumber(0, MAX_MS),
    )
    .option(
      '--timeout-ms <ms>',
      'for the client to answer (default: 10 virtual minutes, or 65000)',
      parse.wholeNumber(1, MAX_MS),
    );
  addReportOptions(command)
    .option('--save-to <folder>', "for findings' scenarios (default: .pagewalk)")
    .option('--verbose', 'show all that the client prints; with --scenario, why each answer passed')
    .addHelpText('after', EXAMPLES)
    .action(async (options: CheckOptions) => {
      const { runCheck } = await import('./run.js');
      process.exitCode = await runCheck(options);
    });
}
