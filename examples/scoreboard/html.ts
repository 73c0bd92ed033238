import { explain } from '../../dist/kit/index.js';
import {
  htmlBadge,
  htmlPage,
  htmlProse,
  htmlTable,
  htmlText,
  renderFindingHtml,
  slugOf,
} from '../../dist/report/index.js';
import {
  LEGEND,
  RUN_HEADINGS,
  headingOf,
  labelOf,
  nameOf,
  rowsOf,
  runOf,
  type Cell,
  type Column,
} from './matrix.js';

// The page runs no script: a cell links to its panel, which shows while it is the target.
const STYLE = `
main { max-width: 96rem; }
main > p, main > table { max-width: 62rem; }
.matrix { margin-top: 1.5rem; overflow-wrap: normal; font-size: 0.8rem; }
.matrix table { table-layout: fixed; min-width: 82rem; }
.matrix th:first-child { width: 14rem; }
@media (max-width: 85rem) { .matrix { overflow-x: auto; } }
.matrix th, .matrix td { padding: 0.3rem 0.2rem; text-align: center; vertical-align: middle; white-space: normal; }
.matrix th { font-size: 0.64rem; }
.matrix thead th { position: sticky; top: 0; vertical-align: bottom; background: var(--page); }
.matrix td:first-child { text-align: left; }
.matrix td:first-child code { display: block; font-size: 1em; white-space: normal; }
.matrix td:first-child .soft code { display: inline; }
.matrix tbody tr:hover { background: var(--panel); }
.matrix .badge { font-size: 0.72rem; }
.matrix .badge.fail { background: var(--fail); border-color: var(--fail); color: var(--page); }
.matrix .badge.policy { color: var(--fail); }
.matrix .pass { color: var(--pass); }
.matrix .not-seen { color: var(--soft); }
.matrix .not-exercised, .matrix .not-run { color: var(--soft); font-style: italic; font-size: 0.72rem; }
.panel { display: none; position: fixed; inset: 0; z-index: 1; padding: 2rem 1rem; overflow-y: auto; background: #0009; }
.panel:target, .panel:has(:target) { display: block; }
.panel > div { max-width: 58rem; margin: 0 auto; padding: 1rem 1.4rem; border-radius: 8px; background: var(--page); }
.panel h2 { margin: 0; }
.panel .close { float: right; }
`;

const anchorOf = ({ key }: Column, id: string): string => `${key}.${slugOf(id)}`;

function cellHtml(cell: Cell, column: Column): string {
  if (!('finding' in cell))
    return `<span class="${cell.state.replace(' ', '-')}">${cell.state}</span>`;
  const isPolicy = cell.state === 'fail' && cell.finding.basis.level === 'policy';
  const badge = htmlBadge(labelOf(cell), isPolicy ? 'policy' : cell.state);
  return `<a href="#${htmlText(anchorOf(column, cell.finding.id))}">${badge}</a>`;
}

function panelHtml(cell: Cell, column: Column): string {
  if (!('finding' in cell)) return '';
  const { finding, confirmation } = cell;
  const anchor = anchorOf(column, finding.id);
  const evidence =
    confirmation &&
    `<p><strong>${confirmation.confirmed ? 'Confirmed' : 'Not confirmed'} by its ${htmlText(confirmation.by)}:</strong> ${htmlText(confirmation.output)}</p>`;
  // A fragment that names no element closes the panel and leaves the page where it was.
  return `<div class="panel" id="${htmlText(anchor)}"><div>
<a class="close" href="#closed">Close</a><h2>${htmlText(nameOf(column))}</h2>
${evidence ?? ''}
${renderFindingHtml(finding, `${anchor}.finding`)}
</div></div>`;
}

/** The whole scoreboard as one file. */
export function renderScoreboardHtml(columns: Column[]): string {
  const rows = rowsOf(columns);
  const headings = columns.map((column) => htmlText(headingOf(column)).replace('/', '/<wbr>'));
  const matrix = rows.map(({ id, cells }) => [
    `<code>${htmlText(id)}</code><span class="soft">${htmlProse(explain(id)?.diagnosis ?? '')}</span>`,
    ...cells.map((cell, index) => cellHtml(cell, columns[index]!)),
  ]);
  const panels = rows.flatMap(({ cells }) =>
    cells.map((cell, index) => panelHtml(cell, columns[index]!)),
  );
  const body = [
    '<h1>pagewalk scoreboard</h1>',
    "<p>What these versions do with paginated and changing catalogs. Each labelled cell opens its diagram. <em>must</em> and <em>should</em> are the specification's words; <em>policy</em> is pagewalk's own. It is no ranking: the clients promise different things.</p>",
    `<div class="matrix">${htmlTable(['Finding', ...headings], matrix)}</div>`,
    '<h2>Legend</h2>',
    htmlTable(
      ['Cell', 'Meaning'],
      LEGEND.map((entry) => entry.map(htmlProse)),
    ),
    '<h2>Clients</h2>',
    htmlTable(
      RUN_HEADINGS,
      columns.map((column) => runOf(column).map(htmlText)),
    ),
    ...panels,
  ];
  return htmlPage('pagewalk scoreboard', body.filter(Boolean).join('\n'), STYLE);
}
