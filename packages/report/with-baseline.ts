import { existsSync } from 'node:fs';
import { UsageError, type BaselineEntry, type CheckPlan, type Report } from '#model';
import { readBaseline, updateBaseline } from './baseline.js';

/** Gives a run the entries of its baseline file, and updates the file if that is asked for. */
export async function withBaseline(
  { baseline: path, updateBaseline: updates }: CheckPlan,
  run: (baseline?: BaselineEntry[]) => Promise<Report>,
): Promise<Report> {
  if (path === undefined) {
    if (updates) throw new UsageError('updateBaseline needs the path of a baseline');
    return run();
  }
  const baseline = updates && !existsSync(path) ? [] : readBaseline(path);
  const report = await run(baseline);
  if (!updates) return report;
  updateBaseline(path, report, baseline);
  const { stale: _dropped, findings, ...rest } = report;
  const stored = new Set(readBaseline(path).map(({ id }) => id));
  return {
    ...rest,
    findings: findings.map((finding) =>
      stored.has(finding.id) ? { ...finding, known: true } : finding,
    ),
  };
}
