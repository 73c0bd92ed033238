import { paged } from 'pagewalk';
import { worker } from 'pagewalk/adapters';
import { localRunner } from '../dist/driver/index.js';
import { CASE_OPTIONS, cheaper, compare, wallMs, type Row } from './measure.js';

/** One client as a worker, against the same client started anew for each case. */
export async function workerSpeed(command: string[], what: string): Promise<Row[]> {
  const scenario = {
    tools: paged(4, { size: 2 }),
    steps: [{ do: 'list' as const }, { do: 'call' as const, probes: ['valid' as const] }],
  };
  const [kept, restarted] = [
    localRunner(await worker(command)),
    localRunner(await worker(command)),
  ];
  const run = async (runner: typeof kept): Promise<void> => {
    const { exercised, violations } = await runner.run(scenario, CASE_OPTIONS);
    if (violations.length > 0 || !exercised.includes('valid-output-rejected'))
      throw new Error('The case was not passed');
  };
  const BATCH = 30;
  const costs = await compare(
    {
      async kept() {
        for (let index = 0; index < BATCH; index++) await run(kept);
      },
      async restarted() {
        await run(restarted);
        await restarted.stop();
      },
    },
    { rounds: 9, repeats: 1, clock: wallMs },
  );
  await kept.stop();
  return [
    cheaper(
      `a worker, against a process per case: ${what}`,
      costs.kept / BATCH,
      costs.restarted,
      20,
    ),
  ];
}
