import { LISTS, type TraceLine } from '#model';
import { htmlText } from './html-page.js';
import * as words from './trace-words.js';

const [APPLICATION, CLIENT, FIRST_SERVER] = [0, 1, 2];

/** An arrow from one lane to another, or a box on one lane, or (without `from`) across all. */
interface Shape {
  text: string;
  from?: number;
  to?: number;
  reply?: true;
}

function callRows(line: Extract<TraceLine, { type: 'call' }>): Shape[][] {
  const server = FIRST_SERVER + line.server;
  const misuse = words.misuseText(line);
  const text = `call(${words.nameText(line.tool)})${misuse ? `, ${misuse}` : ''}`;
  const ask: Shape = { from: APPLICATION, to: CLIENT, text };
  const outcome = words.outcomeText(line);
  const answer: Shape = { from: CLIENT, to: APPLICATION, reply: true, text: outcome };
  if (!line.arrived) return [[ask, { from: server, text: 'the call never arrived' }], [answer]];
  return [
    [ask, { from: CLIENT, to: server, text: 'tools/call' }],
    [answer, { from: server, to: CLIENT, reply: true, text: words.resultText(line) }],
  ];
}

function rowsOf(line: TraceLine): Shape[][] {
  if (line.type === 'note') return [[{ text: line.text }]];
  if (line.type === 'call') return callRows(line);
  if (line.type === 'answer') {
    const list = line.op === 'connect' || line.op === 'close' ? '' : line.list;
    const text = `${line.op}(${list}) ${words.answerText(line)}`;
    return [[{ from: CLIENT, to: APPLICATION, reply: true, text }]];
  }
  const server = FIRST_SERVER + line.server;
  if (line.type === 'change') {
    return [[{ from: server, text: `${line.list} change to ${words.namesText(line.items)}` }]];
  }
  if (line.type === 'notification') {
    const text = `${LISTS[line.list].capability}/${words.notificationText(line)}`;
    return [[{ from: server, to: CLIENT, text }]];
  }
  const request = `${LISTS[line.list].method}, ${words.cursorText(line.cursor)}`;
  const reply = line.items
    ? `${words.pageText(line)}: ${words.namesText(line.items)}; ${words.nextText(line.next)}`
    : words.failureText(line);
  return [
    [{ from: CLIENT, to: server, text: request }],
    [{ from: server, to: CLIENT, reply: true, text: reply }],
  ];
}

function drawShape({ text, from, to, reply }: Shape, row: number, lanes: string[]): string {
  const draw = (kind: string, start: number, end: number, spoken = ''): string =>
    `<div class="${kind}" style="grid-area:${row + 1}/${start}/auto/${end}">` +
    `${spoken && `<span class="unseen">${spoken}: </span>`}${htmlText(text)}</div>`;
  if (from === undefined) return draw('box', 2, 2 * lanes.length);
  if (to === undefined) return draw('box', 2 * from + 1, 2 * from + 3, lanes[from]);
  const kind = `arrow ${from < to ? 'right' : 'left'}${reply ? ' reply' : ''}`;
  const [left, right] = [Math.min(from, to), Math.max(from, to)];
  return draw(kind, 2 * left + 2, 2 * right + 2, `${lanes[from]} to ${lanes[to]}`);
}

/** A trace as a sequence diagram. It is HTML, not a picture, so text wraps and can be searched. */
export function renderDiagram(trace: TraceLine[]): string {
  if (trace.length === 0) return '';
  const servers = words.serversIn(trace);
  const lanes = ['Application', 'Client'].concat(
    Array.from({ length: servers }, (_, at) => (servers > 1 ? `Server ${at + 1}` : 'Server')),
  );
  const heads = lanes.map((lane) => `<div class="lane" style="grid-column:span 2">${lane}</div>`);
  const lines = words.withoutRepeats(trace).map((line) => {
    const shapes = rowsOf(line).flatMap((row, at) => row.map((one) => drawShape(one, at, lanes)));
    const opening = line.fault ? '<li class="fault"><span class="mark">FAULT</span>' : '<li>';
    return `${opening}${shapes.join('')}</li>`;
  });
  return `<figure class="diagram" aria-label="Sequence diagram"><ol style="--lanes:${lanes.length}">
<li>${heads.join('')}</li>
${lines.join('\n')}
</ol></figure>`;
}
