import type { Command } from 'commander';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .summary('write an adapter and a test for this project')
    .description(
      'Reads package.json, and writes a working adapter, a test and an empty baseline. ' +
        'It never overwrites a file.',
    )
    .option('--dir <folder>', 'where to write them (default: test/ or tests/, else here)')
    .action(async ({ dir }: { dir?: string }) => {
      const { runInit } = await import('./run.js');
      runInit(dir);
    });
}
