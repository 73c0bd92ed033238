import { problemsOf, type Finding } from '#kit';

/** The failing problems of a run, and the expected one even if it only warns. */
export function problemIds(findings: Finding[], expected?: string): string[] {
  const leads = problemsOf(findings).map(({ finding }) => finding);
  return leads
    .filter(({ id, severity }) => severity === 'fail' || id === expected)
    .map(({ id }) => id);
}
