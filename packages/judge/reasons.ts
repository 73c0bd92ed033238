import type { AnswerEvent, AskEvent, History } from '#model';
import type { Outcome } from './outcome.js';
import { cut, some } from './text.js';

const UNJUDGED = 'untested: it reached no server, or right clients may differ on it';

function describe({ op, list, probe }: AskEvent, answer: AnswerEvent): string {
  const { entries, incomplete, error, unknown } = answer;
  const isOnList = list !== 'tools' && op !== 'connect' && op !== 'close';
  const asked = probe ? `call ${cut(probe.name)} (${probe.kind})` : isOnList ? `${op} ${list}` : op;
  if (error !== undefined) return `${asked} threw`;
  if (!entries) return `${asked} ${unknown ? 'ended in an unknown way' : 'returned'}`;
  const names = some(entries.map(({ name }) => name)) || 'nothing';
  return `${asked} gave ${names}${incomplete ? ', as incomplete' : ''}`;
}

/** A line for each answer, and each other event that a rule judged: "list threw; allowed: page 2 failed". */
export function reasonsFor(history: History, outcomes: Outcome[]): string[] {
  const reasons = new Map<number, Set<string>>();
  for (const { is, about, why } of outcomes) {
    if (why) reasons.set(about.at, (reasons.get(about.at) ?? new Set()).add(`${is}: ${why}`));
  }
  const asks = new Map<number, AskEvent>();
  const lines: string[] = [];
  for (let at = 0; at <= history.length; at++) {
    const event = history[at];
    if (event?.type === 'ask') asks.set(event.ask, event);
    const ask = event?.type === 'answer' && asks.get(event.ask);
    const why = reasons.get(at) ?? (ask && ask.probe ? [UNJUDGED] : []);
    const line = [...(ask ? [describe(ask, event)] : []), ...why].join('; ');
    // Polls repeat an answer any number of times.
    if (line !== '' && line !== lines.at(-1)) lines.push(line);
  }
  return lines;
}
