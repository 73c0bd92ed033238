import type { Json, Names, ProbeKind, TraceLine } from '#model';
import { counted, jsonText, safeText } from './text.js';

type Line<Type extends TraceLine['type']> = Extract<TraceLine, { type: Type }>;

// The words for the parts of a trace, shared by the terminal and the diagram. All are safe text.

const cut = (text: string, length: number): string =>
  safeText(text.length > length ? `${text.slice(0, length)}...` : text);

/** A name is quoted unless it could not be mistaken for the words around it. */
export function nameText(name: string): string {
  return cut(/^[\w.:/{}-]+$/.test(name) ? name : JSON.stringify(name), 80);
}

export function namesText({ first, total }: Names): string {
  if (total === 0) return '(nothing)';
  const more = total > first.length ? [`${counted(total - first.length, 'more', 'more')}`] : [];
  return [...first.map(nameText), ...more].join(', ');
}

export function pageText({ page }: Line<'page'>): string {
  return page === undefined ? 'page' : `page ${page}`;
}

export function cursorText(cursor: Json | undefined): string {
  return cursor === undefined ? 'no cursor' : jsonText(cursor);
}

export function nextText(next: Json | undefined): string {
  return next === undefined ? 'end' : `next ${jsonText(next)}`;
}

export function failureText({ failure }: Line<'page'>): string {
  return `failed: ${safeText(failure ?? 'no answer')}`;
}

function errorText(error: string): string {
  return cut(error.replace(/\s+/g, ' '), 160);
}

export function answerText({ items, error }: Line<'answer'>): string {
  if (error !== undefined) return `threw: ${errorText(error)}`;
  return items ? `gave ${namesText(items)}` : 'returned';
}

export function notificationText({ count }: Line<'notification'>): string {
  return count === 1 ? 'list_changed' : `list_changed, ${count} times`;
}

const PROBES: Partial<Record<ProbeKind, string>> = {
  'odd-valid': 'an odd value',
  'wrong-type': 'wrong type',
  coercible: 'convertible type',
  'extra-field': 'extra field',
  'missing-field': 'missing field',
  constraint: 'broken constraint',
  nested: 'nested fault',
  dialect: 'by its dialect',
  'dialect-valid': 'in its own dialect only',
  'no-structured-content': 'no structuredContent',
  'other-schema': 'fits another schema',
  'error-with-payload': 'with a payload',
};

/** What is wrong with the call itself, if anything. */
export function misuseText({ probe }: Line<'call'>): string | undefined {
  if (probe === 'invalid-input') return 'invalid arguments';
  return probe === 'unlisted' ? 'not in the list' : undefined;
}

export function resultText({ result, probe }: Line<'call'>): string {
  return `${result} result${PROBES[probe] ? ` (${PROBES[probe]})` : ''}`;
}

export function outcomeText({ arrived, accepted, unknown, error, fault }: Line<'call'>): string {
  if (unknown) return 'with an unknown outcome';
  const [passed, refused] = arrived ? ['accepted', 'rejected'] : ['resolved', 'refused'];
  const verb = accepted ? passed : refused;
  if (!fault) return verb;
  // The client's own words matter only where its rejection is the fault.
  return `${verb.toUpperCase()}${error === undefined ? '' : `: ${errorText(error)}`}`;
}

/** The trace without calls that end like another of the same tool since the last other event. */
export function withoutRepeats(trace: TraceLine[]): TraceLine[] {
  let stretch = 0;
  const keys = trace.map((line) => {
    if (line.type !== 'call') return `${++stretch}`;
    const { server, tool, result, arrived, accepted } = line;
    return JSON.stringify([stretch, server, tool, misuseText(line), result, arrived, accepted]);
  });
  const seen = new Set(keys.filter((_, index) => trace[index]?.fault));
  return trace.filter((line, index) => {
    const isNew = !seen.has(keys[index] as string);
    seen.add(keys[index] as string);
    return isNew || line.fault;
  });
}

/** The number of servers that a trace shows. */
export function serversIn(trace: TraceLine[]): number {
  return trace.reduce((most, line) => Math.max(most, 'server' in line ? line.server + 1 : 1), 1);
}
