import { corpus, whyNotFor, type Target } from '../../dist/cases/index.js';
import { LIST_KINDS, type Finding, type Report } from '../../dist/model/index.js';
import type { Confirmation } from './confirm.js';
import type { Result } from './results.js';

/** A client with its result, or with the reason why it has none. */
export type Column = { key: string; group: string } & (Result | { notRun: string });

export type Cell =
  | { state: 'fail' | 'warn'; finding: Finding; confirmation: Confirmation | undefined }
  | { state: 'pass' | 'not seen' | 'not exercised' | 'not run' };

export interface Row {
  id: string;
  /** One for each column. */
  cells: Cell[];
}

export const LEGEND: [label: string, meaning: string][] = [
  [
    'must, should',
    'A failing finding against that word of the specification, in the revision that the client spoke.',
  ],
  [
    'policy',
    "A failing finding against pagewalk's own policy that discovery is a transaction. It claims no breach of the specification.",
  ],
  [
    '✓',
    'A program that does not use the judge saw the same behaviour. A failing cell without it says `unconfirmed`.',
  ],
  [
    'warn',
    'A finding that fails no run and is not confirmed separately. It rests on policy unless it says otherwise.',
  ],
  ['pass', 'The rule was put to the test and never fired.'],
  ['not seen', 'The rule fired for this client under other causes only, which may hide this one.'],
  ['not exercised', 'The adapter, the wire or the revision gave the run no way to test this.'],
];

function targetOf({ client, features }: Report): Target {
  return {
    ...client,
    lists: LIST_KINDS.filter((list) => `list: ${list}` in features),
    neighbours: Number('scripted neighbour' in features),
  };
}

/** Whether this client was put in the situation that showed the finding in another. */
function applies(shown: [Finding, ...Finding[]], report: Report): boolean {
  // That rule is exercised in every client that notifications reach.
  const hearsNothing = report.rules['relist-storm'] === 'not-exercised';
  if (hearsNothing && shown[0].id.endsWith('-notification')) return false;
  const target = targetOf(report);
  if (!target.neighbours && shown.every(({ scenario }) => scenario.neighbours)) return false;
  const cases = shown.map(({ firstCase }) => corpus().find(({ name }) => name === firstCase.name));
  return cases.some((named) => !named || whyNotFor(named, target) === undefined);
}

function cellOf(column: Column, shown: [Finding, ...Finding[]]): Cell {
  if ('notRun' in column) return { state: 'not run' };
  const { report, confirmations } = column;
  const [{ id, rule }] = shown;
  const finding = report.findings.find((candidate) => candidate.id === id);
  if (finding) return { state: finding.severity, finding, confirmation: confirmations[id] };
  const status = report.rules[rule];
  const tested = status !== 'not-exercised' && status !== 'off' && applies(shown, report);
  if (!tested) return { state: 'not exercised' };
  return { state: status === 'pass' ? 'pass' : 'not seen' };
}

/** One row for each finding that any client has: the failing ones first, then by id. */
export function rowsOf(columns: Column[]): Row[] {
  const byId = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of columns.flatMap((one) => ('report' in one ? one.report.findings : []))) {
    byId.set(finding.id, [finding, ...(byId.get(finding.id) ?? [])]);
  }
  const rows = [...byId].map(([id, shown]) => ({
    id,
    cells: columns.map((column) => cellOf(column, shown)),
  }));
  const fails = ({ cells }: Row): number => Number(cells.some(({ state }) => state === 'fail'));
  return rows.sort((a, b) => fails(b) - fails(a) || (a.id < b.id ? -1 : 1));
}

export const isUnconfirmed = (cell: Cell): boolean =>
  cell.state === 'fail' && !cell.confirmation?.confirmed;

export function labelOf(cell: Cell): string {
  if (!('finding' in cell)) return cell.state;
  const { level } = cell.finding.basis;
  if (cell.state === 'warn') return level === 'policy' ? 'warn' : `warn: ${level}`;
  return `${level} ${isUnconfirmed(cell) ? 'unconfirmed' : '✓'}`;
}

/** The client as it names itself, with the resolved version. */
export const nameOf = (column: Column): string =>
  'report' in column ? column.report.client.name : column.key;

/** The name without its route, to fit a narrow column. */
export const headingOf = (column: Column): string => nameOf(column).replace(/^(@.*) \(.*\)$/, '$1');

export const RUN_HEADINGS = ['Client', 'Key', 'Revision', 'Wire', 'Cases', 'Skipped'];

/** The facts of one client's run, under `RUN_HEADINGS`. */
export function runOf(column: Column): string[] {
  if ('notRun' in column) return [`not run: ${column.notRun}`, column.key, '', '', '', ''];
  const { client, cases } = column.report;
  return [
    client.name,
    column.key,
    client.revision,
    client.wire,
    `${cases.total}`,
    `${cases.skipped}`,
  ];
}
