import type { Command } from 'commander';
import { RULES, RULE_IDS } from '#model';
import { renderExplanation } from '#report';

function ruleList(): string {
  const rules = RULE_IDS.map((id) => `${id} (${RULES[id].severity})\n  ${RULES[id].meaning}\n`);
  return `${rules.join('')}\nFor the causes and fixes of one: pagewalk explain RULE\n`;
}

export function addExplainCommand(program: Command): void {
  program
    .command('explain')
    .summary('say what a rule or a finding means')
    .description('Gives the meaning, the basis and the usual fix. Without an id, lists the rules.')
    .argument('[id]', 'a rule, or the rule/cause of a finding')
    .addHelpText(
      'after',
      `
Examples:
  pagewalk explain catalog-incomplete
  pagewalk explain invalid-output-accepted/earlier-page`,
    )
    .action((id: string | undefined) => {
      process.stdout.write(id === undefined ? ruleList() : renderExplanation(id));
    });
}
