/** Doubles from `baseMs` with each attempt, give or take a quarter. */
export const backoff = (baseMs: number, attempt: number) =>
  Math.round(baseMs * 2 ** attempt * (0.75 + Math.random() / 2));
