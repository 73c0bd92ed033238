/** Runs `work` on each task, `jobs` at a time. A check mostly waits, so many fit on one core. */
export async function inPool<Task>(
  tasks: Task[],
  jobs: number,
  work: (task: Task) => Promise<void>,
): Promise<void> {
  const queue = tasks.values();
  const drain = async (): Promise<void> => {
    for (const task of queue) await work(task);
  };
  await Promise.all(Array.from({ length: jobs }, drain));
}
