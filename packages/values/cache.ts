export function once<Result>(compute: () => Result): () => Result {
  let box: { result: Result } | undefined;
  return () => (box ??= { result: compute() }).result;
}

/** Remembers the results for the most recent texts, up to a number and a total length of them. */
export function cached<Result extends object | string>(
  compute: (text: string) => Result,
  limits: { entries: number; characters: number },
): (text: string) => Result {
  const results = new Map<string, Result>();
  let characters = 0;
  return (text) => {
    let result = results.get(text);
    if (result !== undefined) return result;
    results.set(text, (result = compute(text)));
    characters += text.length;
    for (const oldest of results.keys()) {
      if (results.size <= limits.entries && characters <= limits.characters) break;
      results.delete(oldest);
      characters -= oldest.length;
    }
    return result;
  };
}
