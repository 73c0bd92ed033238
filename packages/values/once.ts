export function once<Result>(compute: () => Result): () => Result {
  let box: { result: Result } | undefined;
  return () => (box ??= { result: compute() }).result;
}
