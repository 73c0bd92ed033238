import { join } from 'node:path';
import { FORMAT_VERSION, parseScenario, type Report, type Scenario } from '#model';
import { readJsonFile, writeTextFile } from './files.js';
import { jsonText } from './text.js';

export function readScenario(path: string): Scenario {
  return parseScenario(readJsonFile(path), path);
}

/** The text of a scenario file, which always carries the format version. */
export function renderScenario(scenario: Scenario): string {
  const { pagewalk = FORMAT_VERSION, ...script } = scenario;
  return `${jsonText({ pagewalk, ...script }, 2)}\n`;
}

/** `rule/cause` as `rule.cause`, for a file name or an anchor. */
export function slugOf(id: string): string {
  return id.replace('/', '.').replace(/[^\w.-]/g, '_');
}

/** Writes each finding's scenario to `<rule>.<cause>.json`, and returns the paths by id. */
export function saveScenarios(report: Report, folder: string): Map<string, string> {
  const paths = new Map<string, string>();
  for (const { id, scenario } of report.findings) {
    const path = join(folder, `${slugOf(id)}.json`);
    writeTextFile(path, renderScenario(scenario));
    paths.set(id, path);
  }
  return paths;
}
