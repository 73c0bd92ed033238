/** Wrong usage, a bad file or a broken adapter. The CLI prints the message alone and exits 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** An adapter throws this when the process of its client has ended: a finding, not a refusal. */
export class ClientExitError extends Error {
  override name = 'ClientExitError';
}

/** The message of anything that can be thrown. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as { message?: unknown } | null | undefined)?.message;
    if (typeof message === 'string') return message;
    return typeof thrown === 'object' ? JSON.stringify(thrown) : String(thrown as string);
  } catch {
    return 'a value that cannot be printed';
  }
}
