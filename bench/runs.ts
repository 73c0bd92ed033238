import { check, failed, type Wire } from 'pagewalk';
import { thin } from '../test/zoo/index.js';
import { wallMs, type Row } from './measure.js';

/** A default run of a right thin client through the library. */
export async function defaultRun(wire: Wire): Promise<Row[]> {
  let cases = 0;
  const took = await wallMs(async () => {
    const report = await check(thin({ wire }));
    if (failed(report)) throw new Error(`A right client failed: ${report.findings[0]?.id}`);
    cases = report.cases.total;
  });
  const goal = wire === 'memory' && { goal: 'at most 10 s', met: took <= 10_000 };
  return [
    {
      what: `a default run with a right thin client, ${wire}`,
      figure: `${(took / 1000).toFixed(1)} s (${cases} cases)`,
      ...goal,
    },
  ];
}

/** The live heap early and late in one long run. Needs `--expose-gc`. */
export async function longRun(): Promise<Row[]> {
  const runs = 100_000;
  const heaps: number[] = [];
  const onProgress = ({ done }: { done: number }): void => {
    if (done !== runs / 10 && done !== runs) return;
    globalThis.gc?.();
    heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
  };
  await check(thin(), { runs, corpus: false, onProgress });
  const [early = 0, late = 0] = heaps;
  const figure = `${early.toFixed(0)} MB, then ${late.toFixed(0)} MB`;
  return [
    {
      what: 'live heap after 10,000 and after 100,000 cases',
      figure,
      goal: 'flat',
      met: late <= early * 1.2,
    },
  ];
}
