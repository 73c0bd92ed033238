import { existsSync } from 'node:fs';
import type { Scenario } from '#model';
import { isFile, readScenario } from '#report';

/** Whether an argument names a scenario file, and not a case of the corpus. */
export function isScenarioFile(argument: string): boolean {
  return isFile(argument) || /\.json$|^[./\\]/i.test(argument) || existsSync(argument);
}

export async function loadScenario(argument: string): Promise<Scenario> {
  if (isScenarioFile(argument)) return readScenario(argument);
  const { namedCase } = await import('#cases');
  return namedCase(argument).scenario();
}
