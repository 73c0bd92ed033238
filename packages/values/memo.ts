export function once<Result>(compute: () => Result): () => Result {
  let box: { result: Result } | undefined;
  return () => (box ??= { result: compute() }).result;
}

/** The value of a key in a map, which gets it from `make` the first time. */
export function remembered<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}
