export type Cell<T> = ReturnType<typeof createCell<T>>;

/** Holds the last whole load. One load runs at a time, and one that is invalidated on its way is done again. */
export function createCell<T>(load: () => Promise<T>, isFresh: (value: T) => boolean = () => true) {
  let value: T | undefined;
  let wanted = 0;
  let held = -1;
  let running: Promise<T> | undefined;
  const run = async () => {
    try {
      for (let round = 0; round < 6; round++) {
        const epoch = wanted;
        const [outcome] = await Promise.allSettled([load()]);
        if (epoch !== wanted) continue;
        if (outcome.status === 'rejected') throw outcome.reason;
        held = epoch;
        return (value = outcome.value);
      }
      throw new Error('the list keeps changing');
    } finally {
      running = undefined;
    }
  };
  const invalidate = () => {
    wanted++;
  };
  const get = async () =>
    running ?? (held === wanted && isFresh(value!) ? value! : (running = run()));
  const reload = () => (invalidate(), get());
  return {
    get,
    invalidate,
    reload,
    last: () => value,
    lastOrLoad: async () => value ?? get(),
    pending: () => running,
  };
}
