import type { TraceLine } from '#model';
import * as words from './trace-words.js';
import { safeText } from './text.js';

/** The label of a line, then its cells. */
function cellsOf(line: TraceLine): string[] {
  switch (line.type) {
    case 'page': {
      const label = words.pageText(line);
      const cursor = words.cursorText(line.cursor);
      if (!line.items) return [label, cursor, `-> ${words.failureText(line)}`];
      return [label, cursor, `-> ${words.namesText(line.items)}`, words.nextText(line.next)];
    }
    case 'change':
      return ['change', `the server now has ${words.namesText(line.items)}`];
    case 'notification':
      return ['notify', words.notificationText(line)];
    case 'answer':
      return [`${line.op}()`, words.answerText(line)];
    case 'call': {
      const misuse = words.misuseText(line);
      const tool = `${words.nameText(line.tool)}${misuse ? ` (${misuse})` : ''}`;
      if (line.probe === 'invalid-input' && line.arrived) {
        return ['call()', tool, '-> reached the server'];
      }
      const result = line.arrived ? words.resultText(line) : 'never arrived,';
      return ['call()', tool, `-> ${result} ${words.outcomeText(line)}`];
    }
    case 'note':
      return ['', safeText(line.text)];
  }
}

/** One long cell must not push every other line off the screen. */
const MAX_PADDING = 32;

function aligned(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach(({ length }, column) => {
      if (length <= MAX_PADDING) widths[column] = Math.max(widths[column] ?? 0, length);
    });
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** One line of text for each line of the trace. Servers and lists are named only if they vary. */
export function traceText(trace: TraceLine[]): string[] {
  const showServer = words.serversIn(trace) > 1;
  const showList = trace.some((line) => 'list' in line && line.list !== 'tools');
  return aligned(
    trace.map((line) => [
      ...(showServer ? ['server' in line ? `server ${line.server + 1}` : ''] : []),
      ...(showList ? ['list' in line ? line.list : ''] : []),
      ...cellsOf(line),
    ]),
  );
}
