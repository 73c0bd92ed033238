import { safeText } from '../../dist/report/index.js';
import {
  LEGEND,
  RUN_HEADINGS,
  headingOf,
  labelOf,
  rowsOf,
  runOf,
  type Cell,
  type Column,
} from './matrix.js';

const START = '<!-- scoreboard: start -->';
const END = '<!-- scoreboard: end -->';

const text = (raw: string): string => safeText(raw).replace(/[\\|`*_<[&]/g, '\\$&');

function table(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const cellText = (cell: Cell): string =>
  cell.state === 'fail' ? `**${labelOf(cell)}**` : labelOf(cell);

/** One table for each group of clients, with the rows in which that group has a finding. */
export function renderScoreboardMarkdown(columns: Column[]): string {
  const rows = rowsOf(columns);
  const groups = [...new Set(columns.map(({ group }) => group))].map((group) => {
    const inGroup = (_: unknown, index: number): boolean => columns[index]?.group === group;
    const headings = columns.filter(inGroup).map((column) => text(headingOf(column)));
    const lines = rows
      .map(({ id, cells }) => ({ id, cells: cells.filter(inGroup) }))
      .filter(({ cells }) => cells.some((cell) => 'finding' in cell))
      .map(({ id, cells }) => [`\`${id}\``, ...cells.map(cellText)]);
    return `### ${group}\n\n${table(['Finding', ...headings], lines)}`;
  });
  const runs = columns.map((column) => runOf(column).map(text));
  return [
    table(['Cell', 'Meaning'], LEGEND),
    ...groups,
    `### Clients\n\n${table(RUN_HEADINGS, runs)}`,
  ].join('\n\n');
}

/** The page with new tables between its two marks. */
export function withTables(page: string, tables: string): string {
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`the page needs the marks ${START} and ${END}`);
  return `${page.slice(0, start)}${START}\n\n${tables}\n\n${page.slice(end)}`;
}
