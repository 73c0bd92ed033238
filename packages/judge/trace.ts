import type {
  AnswerEvent,
  AskEvent,
  History,
  HistoryEvent,
  Json,
  Names,
  Probe,
  TraceLine,
} from '#model';
import type { About } from './outcome.js';
import { cut } from './text.js';

/** A longer trace keeps this many lines from its start, and from around its fault. */
const HEAD = 8;
const TAIL = 16;
const TWINS = ['valid', 'wrong-type'];

function namesOf(named: { identity: string }[]): Names {
  return {
    first: named.slice(0, 4).map(({ identity }) => cut(identity, 140)),
    total: named.length,
  };
}

const shortened = (cursor: Json): Json => (typeof cursor === 'string' ? cut(cursor, 80) : cursor);

function resultOf({ result, resultFits }: Probe): 'valid' | 'invalid' | 'error' {
  if (result.isError === true) return 'error';
  const fits = Object.values(resultFits);
  return fits.length > 0 && fits.at(-1) === false ? 'invalid' : 'valid';
}

function answerLine(
  { op, list, probe }: AskEvent,
  { entries, error, incomplete, unknown }: AnswerEvent,
  arrived: boolean,
): TraceLine | undefined {
  const problem = error ?? (incomplete && 'incomplete');
  const outcome = problem === undefined ? {} : { error: problem };
  if (probe) {
    const { server, tool, kind } = probe;
    const accepted = error === undefined && !unknown;
    return {
      type: 'call',
      server,
      tool: cut(tool, 140),
      probe: kind,
      result: resultOf(probe),
      arrived,
      accepted,
      ...(unknown && { unknown }),
      ...outcome,
    };
  }
  if (op === 'call' || ((op === 'connect' || op === 'close') && problem === undefined))
    return undefined;
  return { type: 'answer', op, list, ...(entries && { items: namesOf(entries) }), ...outcome };
}

/** Turns events into lines, one at a time. */
class TraceWriter {
  private readonly cursors = new Map<number, Json | undefined>();
  private readonly asks = new Map<number, AskEvent>();
  private arrived = false;

  lineFor(event: HistoryEvent): TraceLine | undefined {
    switch (event.type) {
      case 'request':
        return void this.cursors.set(event.request, event.cursor);
      case 'ask':
        if (event.probe) this.arrived = false;
        return void this.asks.set(event.ask, event);
      case 'call':
        return void (this.arrived = true);
      case 'answer':
        return answerLine(this.asks.get(event.ask) as AskEvent, event, this.arrived);
      case 'page':
      case 'failure': {
        const cursor = this.cursors.get(event.request);
        const { server, list } = event;
        const request = {
          type: 'page' as const,
          server,
          list,
          ...(cursor !== undefined && { cursor: shortened(cursor) }),
        };
        if (event.type === 'failure') return { ...request, failure: event.reason };
        const { index, items, next } = event;
        return {
          ...request,
          page: index + 1,
          items: namesOf(items),
          ...(next !== undefined && { next: shortened(next) }),
        };
      }
      case 'version': {
        const { server, list, pages, version, view } = event;
        return version === 0 || view
          ? undefined
          : { type: 'change', server, list, items: namesOf(pages.flatMap((page) => page.items)) };
      }
      case 'notification':
        return { type: 'notification', server: event.server, list: event.list, count: event.count };
      case 'identity-changed':
        return { type: 'note', text: 'the server changes its identity' };
      case 'waited':
        return { type: 'note', text: `${event.ms} ms pass` };
      case 'unserved':
        return { type: 'note', text: `the client asks for ${event.list}, which the server lacks` };
      case 'over-budget':
        return { type: 'note', text: 'the request budget is spent' };
      case 'hung':
        return { type: 'note', text: `${this.asks.get(event.ask)?.op} does not return` };
      case 'crashed':
        return { type: 'note', text: `the client crashes: ${event.error}` };
      default:
        return undefined;
    }
  }
}

/** The number of polls varies from run to run, so all but the last one are taken back out. */
function dropPreviousAsk(lines: TraceLine[], poll: AskEvent): void {
  const answer = lines.findLastIndex(
    (line) => line.type === 'answer' && line.op === 'list' && line.list === poll.list,
  );
  if (answer >= 0) lines.splice(answer, 1);
}

function dropRepeatedWalk(lines: TraceLine[]): void {
  const start = lines.findLastIndex((line) => line.type === 'page' && line.cursor === undefined);
  const length = lines.length - start;
  if (start < length) return;
  if (JSON.stringify(lines.slice(start)) === JSON.stringify(lines.slice(start - length, start)))
    lines.length = start;
}

/** The trace of a violation: what led to it, and for a call the probes of the same step. */
export function traceOf(history: History, { at, subject }: About): TraceLine[] {
  const writer = new TraceWriter();
  const lines: TraceLine[] = [];
  let polling = false;
  let afterFault = 0;
  for (const [index, event] of history.entries()) {
    if (index > at && (!subject.call || afterFault >= 3 || (event.type === 'ask' && !event.probe)))
      break;
    if (event.type === 'ask' && event.op !== 'peek') polling = event.poll === true;
    if (event.type === 'ask' && event.poll) dropPreviousAsk(lines, event);
    if (event.type === 'answer' && polling) dropRepeatedWalk(lines);
    const line = writer.lineFor(event);
    if (index === at) {
      const marked = line ?? lines.pop();
      if (marked) lines.push({ ...marked, fault: true });
    } else if (line && isTelling(line, subject.call !== undefined)) {
      lines.push(line);
      if (index > at) afterFault++;
    }
  }
  if (lines.length <= HEAD + TAIL + 1) return lines;
  const gap: TraceLine = { type: 'note', text: `${lines.length - HEAD - TAIL} lines left out` };
  return [...lines.slice(0, HEAD), gap, ...lines.slice(-TAIL)];
}

function isTelling(line: TraceLine, isAboutCall: boolean): boolean {
  // Beside the fault, the plain twins say all that there is to say.
  if (line.type === 'call')
    return isAboutCall && (TWINS.includes(line.probe) || line.result === 'error');
  return line.type !== 'answer' || line.op !== 'peek';
}
