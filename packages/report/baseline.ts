import { existsSync } from 'node:fs';
import { FORMAT_VERSION, parseVersioned, type BaselineEntry, type Report } from '#model';
import { readJsonFile, writeTextFile } from './files.js';
import { baselineSchema, checkFindings } from './schemas.js';
import { compareText, jsonText } from './text.js';

export function readBaseline(path: string): BaselineEntry[] {
  const { findings } = parseVersioned(baselineSchema, readJsonFile(path), path);
  checkFindings(findings, path);
  return findings as BaselineEntry[];
}

/**
 * Adds the report's failing findings and drops its stale ids. Every other entry stays as it is:
 * that a run did not meet a finding proves nothing, and a stored scenario must not vary by seed.
 */
export function updateBaseline(path: string, report: Report, previous: BaselineEntry[]): void {
  const scenarios = new Map(previous.map(({ id, scenario }) => [id, scenario]));
  for (const id of report.stale ?? []) scenarios.delete(id);
  for (const { id, severity, scenario } of report.findings) {
    if (severity === 'fail' && !scenarios.has(id)) scenarios.set(id, scenario);
  }
  const isSame =
    scenarios.size === previous.length &&
    previous.every(({ id, scenario }) => scenarios.get(id) === scenario);
  // A formatter may have been over the file.
  if (isSame && existsSync(path)) return;
  const findings = [...scenarios]
    .map(([id, scenario]) => ({ id, scenario }))
    .sort((left, right) => compareText(left.id, right.id));
  writeTextFile(path, `${jsonText({ pagewalk: FORMAT_VERSION, findings }, 2)}\n`);
}
