import { InvalidArgumentError } from 'commander';
import { RULE_IDS, isRuleId, type RuleSettings } from '#model';

export const MAX_SEED = 2 ** 31 - 1;

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

export function seed(text: string): number | 'random' {
  if (text === 'random') return text;
  if (/^\d+$/.test(text) && Number(text) <= MAX_SEED) return Number(text);
  throw new InvalidArgumentError(`Expected "random" or a whole number from 0 to ${MAX_SEED}.`);
}

export function shard(text: string): { index: number; count: number } {
  const [, index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/4.');
}

export function ruleSetting(text: string, previous: RuleSettings = {}): RuleSettings {
  const [, rule, setting] = /^(.*)=(off|warn|fail)$/.exec(text) ?? [];
  if (rule === undefined) throw new InvalidArgumentError('Expected RULE=off, =warn or =fail.');
  if (isRuleId(rule)) return { ...previous, [rule]: setting };
  throw new InvalidArgumentError(
    rule.includes('/')
      ? 'Name a rule, without the cause. To accept a single finding, use --baseline.'
      : `The rules are ${RULE_IDS.join(', ')}.`,
  );
}

export function repeated(text: string, previous: string[] = []): string[] {
  return [...previous, text];
}

export function listOf<Choice extends string>(
  choices: readonly Choice[],
): (text: string) => Choice[] {
  return (text) => {
    const words = new Set(text.split(',').map((word) => word.trim()));
    const chosen = choices.filter((choice) => words.has(choice));
    if (chosen.length === words.size) return chosen;
    throw new InvalidArgumentError(`Expected some of ${choices.join(', ')}, with commas between.`);
  };
}
