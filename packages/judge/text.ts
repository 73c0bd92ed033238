import type { Json } from '#model';

export function cut(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** A value as it stands in a message. */
export const quote = (value: Json | undefined): string => cut(JSON.stringify(value) ?? 'nothing');

/** The first few names, and how many more there are. */
export function some(names: string[]): string {
  const shown = names.slice(0, 3).map((name) => cut(name));
  return `${shown.join(', ')}${names.length > 3 ? ` and ${names.length - 3} more` : ''}`;
}

export const seconds = (ms: number): string =>
  ms < 1000 ? `${ms} ms` : `${Math.round(ms / 100) / 10} s`;
