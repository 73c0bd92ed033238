import type { Report } from '#model';

/** The ids of a report's findings, sorted. */
export const ids = ({ findings }: Pick<Report, 'findings'>) => findings.map(({ id }) => id).sort();

export const failing = ({ findings }: Pick<Report, 'findings'>) =>
  ids({ findings: findings.filter(({ severity }) => severity === 'fail') });
