/** A part of a text: its first index, and the one after its last. */
export type Span = readonly [start: number, end: number];

export function spansOf(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map(({ index, 0: match }) => [index, index + match.length]);
}

/** The text with a mark in place of each span. Spans that overlap share one mark. */
export function hide(text: string, spans: Span[], mark: string): string {
  let shown = '';
  let done = 0;
  for (const [start, end] of spans.toSorted(([left], [right]) => left - right)) {
    if (start >= done) shown += text.slice(done, start) + mark;
    done = Math.max(done, end);
  }
  return shown + text.slice(done);
}
