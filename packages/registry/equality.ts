import { digest, type Json, type JsonObject } from '#model';

/** The same for equal JSON values, and different for all others. */
function keyOf(value: Json | undefined): unknown {
  if (typeof value === 'string') return `"${value}`;
  return typeof value === 'object' && value !== null ? digest(value) : value;
}

/** Counts the members of a list that stand for a value. Each list is indexed once. */
function counter<Member>(valueOf: (member: Member) => Json | undefined) {
  const indexes = new WeakMap<Member[], Map<unknown, number>>();
  return (value: Json, members: Member[]): number => {
    let counts = indexes.get(members);
    if (!counts) {
      indexes.set(members, (counts = new Map<unknown, number>()));
      for (const key of members.map(valueOf).map(keyOf))
        counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return counts.get(keyOf(value)) ?? 0;
  };
}

export const countInEnum = counter((value: Json) => value);

export const countInConstants = counter((branch: JsonObject) => branch.const);

export const areUnique = (items: Json[]): boolean =>
  new Set(items.map(keyOf)).size === items.length;
