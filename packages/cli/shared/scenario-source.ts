import { existsSync } from 'node:fs';
import { UsageError, type Scenario } from '#model';
import { isFile, readScenario } from '#report';

/** Whether an argument names a scenario file, and not a case of the corpus. */
export function isScenarioFile(argument: string): boolean {
  return isFile(argument) || /\.json$|^[./\\]/i.test(argument) || existsSync(argument);
}

/** Whether a name is that of a case which only a run with `--catalog` has. */
export async function isCatalogCase(name: string): Promise<boolean> {
  const { RealCatalog } = await import('#cases');
  return RealCatalog.WHOLE_CASES.some((whole) => whole === name);
}

export async function loadScenario(argument: string): Promise<Scenario> {
  if (isScenarioFile(argument)) return readScenario(argument);
  if (await isCatalogCase(argument)) {
    throw new UsageError(`the case ${argument} exists only in a check with --catalog FILE`);
  }
  const { namedCase } = await import('#cases');
  return namedCase(argument).scenario();
}
