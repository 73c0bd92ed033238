import type { Command } from 'commander';
import { renderScenario } from '#report';

const NAME_WIDTH = 38;

export function addScenariosCommand(program: Command): void {
  program
    .command('scenarios')
    .summary('list the named cases, or print one')
    .description('Lists the corpus. With a name, prints that case as a scenario file.')
    .argument('[name]', 'a case of the corpus')
    .addHelpText(
      'after',
      `
Examples:
  pagewalk scenarios
  pagewalk scenarios empty-cursor > my-case.json`,
    )
    .action(async (name: string | undefined) => {
      const { corpus, namedCase } = await import('#cases');
      if (name !== undefined) {
        process.stdout.write(renderScenario(namedCase(name).scenario()));
        return;
      }
      const lines = corpus().map(
        (each) => `${each.name.padEnd(NAME_WIDTH)}  ${each.description}\n`,
      );
      process.stdout.write(lines.join(''));
    });
}
