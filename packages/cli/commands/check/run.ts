import { RunError } from '#driver';
import type { ClientSource } from '#isolation';
import type { Report } from '#model';
import { readBaseline, safeText } from '#report';
import { clientSourceOf, filesOf } from '../../shared/client-source.js';
import { watchInterrupt } from '../../shared/interrupt.js';
import { isolatedCheck } from '../../shared/isolated-check.js';
import { checkOutputs } from '../../shared/outputs.js';
import { exitCodeOf, printReport, streamBeside, writeReports } from '../../shared/publish.js';
import { reportOutputs } from '../../shared/report-options.js';
import { isScenarioFile } from '../../shared/scenario-source.js';
import type { CheckOptions } from './options.js';
import { planOf } from './plan.js';
import { Replays } from './replay.js';

/** Refuses an output that would fail or do harm, and returns every file that the run touches. */
function checkFiles(source: ClientSource, options: CheckOptions): string[] {
  const { baseline, catalog, scenario = [] } = options;
  const updated = options.updateBaseline && baseline;
  const inputs = [
    ...filesOf(source),
    ...scenario.filter(isScenarioFile),
    ...[catalog, updated ? undefined : baseline].filter((path) => path !== undefined),
  ];
  const outputs = [{ option: '--baseline', path: updated }, ...reportOutputs(options)];
  checkOutputs(outputs, inputs);
  return [...inputs, ...outputs.flatMap(({ path }) => path ?? [])];
}

function publish(report: Report, replays: Replays, options: CheckOptions): void {
  let replay: ReturnType<Replays['save']> | undefined;
  try {
    replay = replays.save(report);
  } finally {
    printReport(report, streamBeside(options), replay);
    writeReports(report, options);
  }
}

/** Runs `pagewalk check` and returns the exit code. */
export async function runCheck(options: CheckOptions): Promise<number> {
  const source = clientSourceOf(options);
  const plan = await planOf(options);
  const replays = new Replays(source, options, checkFiles(source, options));

  const interrupt = watchInterrupt();
  const report = await isolatedCheck(source, plan, interrupt.signal, options.verbose).catch(
    (error: unknown) => {
      if (error instanceof RunError) publish(error.report, replays, options);
      throw error;
    },
  );
  if (!report) {
    process.stderr.write('Stopped while the client was loading; there is no report.\n');
    return interrupt.exitCode();
  }

  publish(report, replays, options);
  if (options.updateBaseline && options.baseline) {
    const { length } = readBaseline(options.baseline);
    const note = `Updated ${safeText(options.baseline)}. Known findings in it: ${length}.\n`;
    streamBeside(options).write(note);
  }
  return report.interrupted ? interrupt.exitCode() : exitCodeOf(report);
}
