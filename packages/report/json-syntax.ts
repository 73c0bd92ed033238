import { messageOf } from '#model';

function syntaxErrorOf(text: string): string {
  try {
    JSON.parse(text);
    return '';
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 gives no position for a stray character: it ends the shortest prefix with that error. */
function strayOffset(text: string): number {
  let [sound, broken] = [0, text.length];
  while (broken - sound > 1) {
    const middle = Math.floor((sound + broken) / 2);
    if (syntaxErrorOf(text.slice(0, middle)).startsWith('Unexpected token')) broken = middle;
    else sound = middle;
  }
  return sound;
}

function placeOf(text: string, offset: number): string {
  let [line, lineStart] = [1, 0];
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
    [line, lineStart] = [line + 1, at + 1];
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}

/** The place and cause of a `JSON.parse` error, without V8's excerpt of the file. */
export function describeSyntaxError(text: string, message: string): string {
  const end = text.trimEnd().length;
  const placed = /^(.*?)(?: in JSON)? at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(
    message,
  );
  let offset = 0;
  if (placed) offset = Number(placed[2]);
  else if (message.startsWith('Unexpected end')) offset = end;
  else if (message.startsWith('Unexpected token')) offset = strayOffset(text);
  if (offset >= end) return `${placeOf(text, end)}: the JSON ends early; is the file cut short?`;
  const cause = placed?.[1] ?? `Unexpected character ${JSON.stringify(text[offset])}`;
  return `${placeOf(text, offset)}: not valid JSON: ${cause}`;
}
