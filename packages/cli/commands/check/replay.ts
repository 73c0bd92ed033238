import { dirname, join } from 'node:path';
import type { ClientSource } from '#isolation';
import { UsageError, type Finding, type Report } from '#model';
import { readScenario, renderScenario, saveScenarios } from '#report';
import { argumentsOf } from '../../shared/client-source.js';
import { invocation } from '../../shared/invocation.js';
import { canonical, folderProblem } from '../../shared/outputs.js';
import { isScenarioFile } from '../../shared/scenario-source.js';
import type { CheckOptions } from './options.js';

/** The name of a saved scenario: `rule.cause.json`. */
export const SAVED_NAME = /(?:^|[\\/])([a-z]+(?:-[a-z]+)+)\.([a-z-]+)\.json$/;

/** The folder itself, or one below it if it holds a file that a saved scenario could replace. */
function safeFolder(saveTo: string, otherFiles: string[]): string {
  const atRisk = otherFiles.map(canonical).filter((path) => SAVED_NAME.test(path));
  const taken = new Set(atRisk.map(dirname));
  let folder = saveTo;
  for (let count = 1; taken.has(canonical(folder)); count++) {
    folder = join(saveTo, `replay-${count}`);
  }
  const problem = folderProblem(folder);
  if (problem) throw new UsageError(`cannot save scenarios: ${problem}; use --save-to FOLDER`);
  return folder;
}

/** The options that decide whether a scenario shows a finding. */
function settingsOf({ rule = {}, settleMs, timeoutMs }: CheckOptions): string[] {
  return [
    ...Object.entries(rule).map(([id, setting]) => ['--rule', `${id}=${setting}`]),
    settleMs === undefined ? [] : ['--settle-ms', String(settleMs)],
    timeoutMs === undefined ? [] : ['--timeout-ms', String(timeoutMs)],
  ].flat();
}

/** The files and commands that replay the findings of one run. */
export class Replays {
  readonly #command: string[];
  readonly #folder: string;
  /** By the text of its scenario: each file that the command line gave. */
  readonly #given: Map<string, string>;

  constructor(source: ClientSource, options: CheckOptions, otherFiles: string[]) {
    this.#command = [...invocation(), 'check', ...argumentsOf(source), ...settingsOf(options)];
    this.#folder = safeFolder(options.saveTo ?? '.pagewalk', otherFiles);
    const files = options.scenario?.filter(isScenarioFile) ?? [];
    this.#given = new Map(files.map((path) => [renderScenario(readScenario(path)), path]));
  }

  /** Saves each scenario that is in no given file, and returns the command for a finding. */
  save(report: Report): (finding: Finding) => string[] {
    const givenFile = ({ scenario }: Finding): string | undefined =>
      this.#given.get(renderScenario(scenario));
    const findings = report.findings.filter((finding) => !givenFile(finding));
    const saved = saveScenarios({ ...report, findings }, this.#folder);
    return (finding) => [
      ...this.#command,
      '--scenario',
      saved.get(finding.id) ?? givenFile(finding)!,
    ];
  }
}
