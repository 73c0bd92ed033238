import type { ListKind } from '#model';
import { corpus, type NamedCase } from './corpus/index.js';

/** The corpus cases of these names, each in its variant for this list. */
export function casesOn(list: ListKind, names: string[]): NamedCase[] {
  const applying = corpus().filter(({ lists }) => lists.includes(list));
  return names.flatMap((name) =>
    applying.filter((named) => named.name.replace('.other-lists', '') === name),
  );
}
