import { checkIsolated, type ClientSource } from '#isolation';
import type { CheckOptions } from '#kit';
import type { Progress, Report } from '#model';
import { Status } from './status.js';

function progressText({ done, total, findings, shrinking }: Progress): string {
  const counts = `${done}/${total} cases, ${findings} ${findings === 1 ? 'finding' : 'findings'}`;
  return shrinking ? `${counts}, shrinking ${shrinking}` : counts;
}

/** Runs a plan, and shows on stderr how it goes. No report if it was aborted before it began. */
export async function isolatedCheck(
  source: ClientSource,
  plan: CheckOptions,
  signal: AbortSignal,
  verbose = false,
): Promise<Report | undefined> {
  const status = new Status(verbose);
  const showReasons = (name: string, reasons: string[]): void => {
    for (const line of [`case ${name}`, ...reasons.map((reason) => `  ${reason}`)])
      status.note(line);
  };
  try {
    status.progress('Loading the client');
    return await checkIsolated(source, {
      ...plan,
      signal,
      execArgv: process.execArgv,
      onOutput: (line) => status.clientOutput(line),
      onLoaded: () => status.progress('Running the control case'),
      onProgress: (progress) => status.progress(progressText(progress)),
      onReasons: verbose && plan.scenarios ? showReasons : undefined,
    });
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    status.close();
  }
}
