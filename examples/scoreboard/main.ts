import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { safeLines, writeTextFile } from '../../dist/report/index.js';
import { CONTENDERS, contenderOf, type Contender } from './contenders.js';
import { renderScoreboardHtml } from './html.js';
import { ROOT } from './install.js';
import { renderScoreboardMarkdown, withTables } from './markdown.js';
import { isUnconfirmed, rowsOf, type Column } from './matrix.js';
import { hasReport, runCheck, runConfirmations, storedResult } from './results.js';

const OUT = join(ROOT, '.pagewalk/scoreboard');
const PAGE = join(OUT, 'index.html');
const DOCS = join(ROOT, 'docs/scoreboard.md');
const NO_RESULT = 'no stored result';

const USAGE = `npm run scoreboard -- [--reuse] [CLIENT...]

Runs these clients, or all, and takes the others from earlier runs.
With --reuse, a client that has a stored report is only confirmed again.

Clients: ${CONTENDERS.map(({ key }) => key).join(', ')}`;

function storedColumn({ key, group }: Contender): Column {
  return { key, group, ...(storedResult(join(OUT, key)) ?? { notRun: NO_RESULT }) };
}

async function freshColumn(contender: Contender, reuse: boolean): Promise<Column> {
  const { key, group } = contender;
  const folder = join(OUT, key);
  console.log(`${key} ...`);
  const notRun = await contender.install?.();
  if (notRun) {
    console.log(`SKIPPED ${key}: ${notRun}`);
    return { key, group, notRun };
  }
  if (!(reuse && hasReport(folder))) await runCheck(contender, folder);
  await runConfirmations(contender, folder);
  return storedColumn(contender);
}

async function publish(columns: Column[]): Promise<void> {
  writeTextFile(PAGE, renderScoreboardHtml(columns));
  console.log(`Wrote ${relative('.', PAGE)}`);
  const missing = columns.filter((column) => 'notRun' in column && column.notRun === NO_RESULT);
  if (missing.length > 0) {
    console.log(
      `Left ${relative('.', DOCS)} as it is: no result for ${missing.map(({ key }) => key).join(', ')}`,
    );
    return;
  }
  const page = withTables(readFileSync(DOCS, 'utf8'), renderScoreboardMarkdown(columns));
  writeTextFile(DOCS, await format(page, { ...(await resolveConfig(DOCS)), filepath: DOCS }));
  console.log(`Wrote ${relative('.', DOCS)}`);
}

/** A finding is a result here; only one that could not be confirmed fails the run. */
async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { reuse: { type: 'boolean', default: false }, help: { type: 'boolean', short: 'h' } },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  const chosen = positionals.length > 0 ? positionals.map(contenderOf) : CONTENDERS;
  const columns: Column[] = [];
  for (const contender of CONTENDERS) {
    columns.push(
      chosen.includes(contender)
        ? await freshColumn(contender, values.reuse)
        : storedColumn(contender),
    );
  }
  await publish(columns);
  for (const { id, cells } of rowsOf(columns)) {
    for (const { key } of columns.filter((_, index) => isUnconfirmed(cells[index]!))) {
      console.error(`UNCONFIRMED ${key} ${id}`);
      process.exitCode = 1;
    }
  }
}

try {
  await main();
} catch (error) {
  console.error(safeLines((error as Error).message));
  process.exitCode = 2;
}
