import pc from 'picocolors';
import {
  RULES,
  applies,
  explain,
  problemsOf,
  type Finding,
  type Problem,
  type Report,
} from '#model';
import { quoteCommand } from './shell.js';
import { withoutRepeats } from './trace-words.js';
import * as summary from './summary.js';
import { traceText } from './terminal-trace.js';
import { counted, jsonText, safeText } from './text.js';

export interface TerminalOptions {
  /** Default: `false`. */
  colour?: boolean | undefined;
  /** The words of a command that replays the finding. Without it the scenario is printed. */
  replay?: ((finding: Finding) => string[]) | undefined;
}

type Colours = ReturnType<typeof pc.createColors>;
const coloursOf = (options: TerminalOptions): Colours => pc.createColors(options.colour ?? false);

const COLOUR_OF = { fail: 'red', warn: 'yellow', known: 'cyan' } as const;
const MAX_INLINE_SCENARIO = 2000;

function replayLine(finding: Finding, { replay }: TerminalOptions): string {
  const argv = replay?.(finding) ?? [];
  if (argv.length > 0) return `Replay: ${quoteCommand(argv)}`;
  const scenario = jsonText(finding.scenario);
  if (scenario.length <= MAX_INLINE_SCENARIO) return `Scenario: ${scenario}`;
  return "Scenario: too long to print; it is this finding's `scenario` in the report.";
}

function headline(finding: Finding, colours: Colours): string {
  const status = summary.statusOf(finding);
  const label = colours[COLOUR_OF[status]](status.toUpperCase());
  return `${colours.bold(`${label} ${safeText(finding.id)}`)} (${summary.basisText(finding)})`;
}

/** One finding: what happened, why, the trace with `>` at the fault, the fix and the replay. */
export function renderFinding(finding: Finding, options: TerminalOptions = {}): string {
  const colours = coloursOf(options);
  const explanation = explain(finding.id);
  const mark = colours[COLOUR_OF[finding.severity]];
  const trace = withoutRepeats(finding.trace);
  const lines = traceText(trace).map((text, index) =>
    trace[index]?.fault ? mark(`> ${text}`) : `  ${text}`,
  );
  const proof = summary.proofText(finding);
  const body = [
    safeText(finding.message),
    ...(explanation ? [explanation.diagnosis] : []),
    ...lines,
    ...(proof ? [`Proof: ${proof}`] : []),
    ...(explanation ? [`Fix: ${explanation.fix}`] : []),
    colours.dim(`Seen in ${summary.seenText(finding)}`),
    replayLine(finding, options),
  ];
  return [headline(finding, colours), ...body].join('\n  ');
}

/** A finding, and under it a line for each other that the same change to the scenario cures. */
function renderProblem({ finding, symptoms }: Problem, options: TerminalOptions): string {
  const lines = symptoms.map(
    (symptom) => `  Also: ${headline(symptom, coloursOf(options))} ${safeText(symptom.message)}`,
  );
  return [renderFinding(finding, options), ...lines].join('\n');
}

function coverageLines(report: Report): string[] {
  const { unobserved } = report.client;
  const untested = summary
    .rulesThat(report, 'not-exercised')
    .filter((rule) => applies(rule, unobserved));
  const width = Math.max(0, ...untested.map((rule) => rule.length));
  const off = summary.rulesThat(report, 'off');
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...section(
      'Rules not exercised:',
      untested.map((rule) => `${rule.padEnd(width)}  needs ${RULES[rule].needs}`),
    ),
    ...section(
      'Left untested:',
      Object.entries(report.notExercised).map(
        ([reason, count]) => `${safeText(reason)} (${counted(count, 'case')})`,
      ),
    ),
    ...(off.length > 0 ? [`Rules off: ${off.join(', ')}`] : []),
    ...summary.limitsOf(report),
  ];
}

/** A whole report. Failures come last, next to the summary, where a terminal leaves them in view. */
export function renderTerminal(report: Report, options: TerminalOptions = {}): string {
  const colours = coloursOf(options);
  const known = summary.findingsThat(report, 'known');
  const problems = problemsOf(report.findings);
  const fresh = ['warn', 'fail'].flatMap((status) =>
    problems.filter(({ finding }) => summary.statusOf(finding) === status),
  );
  const outcome = summary.outcomeOf(report);
  const paint = outcome === 'passed' ? 'green' : outcome === 'failed' ? 'red' : 'yellow';
  const blocks = [
    known.map((finding) => headline(finding, colours)).join('\n'),
    ...fresh.map((problem) => renderProblem(problem, options)),
    ...(report.stale ?? []).map(
      (id) =>
        `${colours.bold(`${colours.red('STALE')} ${safeText(id)}`)}\n  ${summary.STALE_ADVICE}`,
    ),
    coverageLines(report).map(colours.dim).join('\n'),
    [
      summary.runText(report),
      summary.casesText(report),
      `${colours.bold(colours[paint](outcome.toUpperCase()))}: ${summary.tallyText(report)}`,
    ].join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
