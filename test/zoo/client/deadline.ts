export class TimedOut extends Error {}

export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    // After a stall, a reply that is already in the pipe gets its turn first.
    timer = setTimeout(() => setImmediate(reject, new TimedOut(`no answer in ${ms} ms`)), ms);
  });
  try {
    return await Promise.race([work, deadline]);
  } finally {
    clearTimeout(timer);
  }
}
