// Measures how well the faulty clients of the zoo are caught: by a default run, and by generated
// cases alone.
import { Command, Option } from 'commander';
import { check } from '#kit';
import { listingsOf, type Finding, type Scenario } from '#model';
import { faultyClients, type FaultyClient } from '../test/zoo/index.js';
import { wholeNumber } from '../test/zoo/options.js';
import { inPool } from '../test/zoo/pool.js';

const GOAL = { cases: 25, pages: 3, items: 3 };

const options = new Command('measure-zoo')
  .addOption(new Option('--part <part>').choices(['default', 'generated']))
  .option('--match <pattern>', 'only clients whose name or id matches', (it) => new RegExp(it))
  .option('--seeds <n>', 'generated runs for each client', wholeNumber(1), 5)
  .option('--runs <n>', 'cases in each of them', wholeNumber(1), 200)
  .option('--jobs <n>', 'clients side by side; times are true only with 1', wholeNumber(1), 1)
  .option('--scenarios', 'print the scenario of each finding that is in doubt')
  .parse()
  .opts<{
    part?: string;
    match?: RegExp;
    seeds: number;
    runs: number;
    jobs: number;
    scenarios?: true;
  }>();

const zoo = faultyClients.filter(({ name, id }) => options.match?.test(`${name} ${id}`) ?? true);

function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? NaN;
}

/** The pages and items of the largest version of any list. */
function sizeOf(scenario: Scenario): { pages: number; items: number } {
  const listings = [scenario, ...(scenario.neighbours ?? [])].flatMap(listingsOf);
  const versions = listings.map(({ listing }) => listing.pages);
  return {
    pages: Math.max(0, ...versions.map((pages) => pages.length)),
    items: Math.max(0, ...versions.map((pages) => pages.flatMap((page) => page.items).length)),
  };
}

function print(mark: string, { name, id }: FaultyClient, text: string, doubts: Finding[]): void {
  console.log(`${mark.padEnd(5)} ${name} [${id}] ${text}`);
  for (const finding of doubts) {
    const scenario = options.scenarios ? ` ${JSON.stringify(finding.scenario).slice(0, 2000)}` : '';
    console.log(`        ${finding.id} x${finding.count} (${finding.firstCase.name})${scenario}`);
  }
}

async function measureDefaultRuns(): Promise<void> {
  const seconds: number[] = [];
  let caught = 0;
  await inPool(zoo, options.jobs, async (faulty) => {
    const started = performance.now();
    const { findings } = await check(faulty.create());
    seconds.push((performance.now() - started) / 1000);
    const isCaught = findings.some(({ id }) => id === faulty.id);
    if (isCaught) caught++;
    const further = findings.filter(({ id, severity }) => id !== faulty.id && severity === 'fail');
    print(isCaught ? 'ok' : 'MISS', faulty, `${seconds.at(-1)?.toFixed(1)} s`, further);
  });
  const times = `median ${median(seconds).toFixed(1)} s, most ${Math.max(...seconds).toFixed(1)} s`;
  console.log(`Default run: ${caught} of ${zoo.length} caught under their id; ${times}\n`);
  if (caught < zoo.length) process.exitCode = 1;
}

async function measureGeneratedRuns(): Promise<void> {
  const eligible = zoo.filter(({ corpusOnly }) => !corpusOnly);
  const medians: number[] = [];
  let small = 0;
  await inPool(eligible, options.jobs, async (faulty) => {
    const found: (Finding | undefined)[] = [];
    for (let seed = 1; seed <= options.seeds; seed++) {
      const report = await check(faulty.create(), { corpus: false, seed, runs: options.runs });
      found.push(report.findings.find(({ id }) => id === faulty.id));
    }
    const cases = found.map((finding) => (finding ? finding.firstCase.index + 1 : Infinity));
    const shrunk = found.filter((finding) => finding !== undefined);
    const large = shrunk.filter(({ scenario }) => {
      const { pages, items } = sizeOf(scenario);
      return pages > GOAL.pages || items > GOAL.items;
    });
    medians.push(median(cases));
    if (shrunk.length > 0 && large.length === 0) small++;
    const mark = shrunk.length === 0 ? 'MISS' : median(cases) > GOAL.cases ? 'slow' : 'ok';
    print(mark, faulty, `first at ${cases.join(', ').replaceAll('Infinity', '-')}`, large);
  });
  const within = (limit: number): number => medians.filter((cases) => cases <= limit).length;
  console.log(
    `Generated cases: of ${eligible.length} clients, ${within(options.runs)} caught by most seeds ` +
      `and ${within(GOAL.cases)} in a median of at most ${GOAL.cases} cases; ` +
      `median over clients ${median(medians)}; ` +
      `${small} always shrunk to at most ${GOAL.pages} pages and ${GOAL.items} items`,
  );
  if (within(options.runs) < eligible.length) process.exitCode = 1;
}

if (options.part !== 'generated') await measureDefaultRuns();
if (options.part !== 'default') await measureGeneratedRuns();
