/** What a terminal would obey, XML would refuse or a reader could not see. */
export const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;

function escapeCodeUnits(character: string): string {
  const hex = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return `\\u${hex.join('\\u')}`;
}

/** The text on one line, with controls, bidi marks and lone surrogates written as `\uXXXX`. */
export function safeText(text: string): string {
  return text.replace(UNPRINTABLE, escapeCodeUnits);
}

/** `safeText` for a message of several lines. */
export function safeLines(text: string): string {
  return text.split(/\r?\n/).map(safeText).join('\n');
}

/** JSON text that hides nothing from a reviewer. It parses to the same value. */
export function jsonText(value: unknown, indent = 0): string {
  return safeLines(JSON.stringify(value, null, indent));
}

/** `1 case`, `2,500 cases`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** Orders by code unit, so that no locale changes a file. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}
