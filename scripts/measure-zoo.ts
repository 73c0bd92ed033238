// Measures how well the faulty clients of the zoo are caught, by a default run and by generated
// cases alone, and how the independent clients are judged.
import { Command, Option } from 'commander';
import { check, type ClientUnderTest } from '#kit';
import { listingsOf, type Finding, type Scenario } from '#model';
import { independentBugs, independentClients } from '../test/zoo/independent/index.js';
import { faultyClients } from '../test/zoo/index.js';
import { wholeNumber } from '../test/zoo/options.js';
import { inPool } from '../test/zoo/pool.js';
import { problemIds } from '../test/zoo/problems.js';

const GOAL = { cases: 25, pages: 3, items: 3 };

const options = new Command('measure-zoo')
  .addOption(new Option('--part <part>').choices(['default', 'generated', 'independent']))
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

/** `expected` has the ids that are right for its one bug, and none for a right client. */
interface Labelled {
  name: string;
  create(): ClientUnderTest;
  expected: string[];
}

const isChosen = ({ name, expected }: Labelled): boolean =>
  options.match?.test([name, ...expected].join(' ')) ?? true;
const zoo = faultyClients.map((one) => ({ ...one, expected: [one.id] })).filter(isChosen);
const independents = [
  ...independentClients.map((one) => ({ ...one, expected: [] })),
  // A crash shows only in a child process.
  ...independentBugs.filter(({ expected }) => !expected[0]?.startsWith('client-crashed')),
].filter(isChosen);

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

function print(mark: string, { name, expected }: Labelled, text: string, doubts: Finding[]): void {
  console.log(`${mark.padEnd(5)} ${name} [${expected.join(', ')}] ${text}`);
  for (const finding of doubts) {
    const scenario = options.scenarios ? ` ${JSON.stringify(finding.scenario).slice(0, 2000)}` : '';
    console.log(`        ${finding.id} x${finding.count} (${finding.firstCase.name})${scenario}`);
  }
}

async function measureDefaultRuns(clients: Labelled[]): Promise<void> {
  const seconds: number[] = [];
  let right = 0;
  await inPool(clients, options.jobs, async (client) => {
    const started = performance.now();
    const { findings } = await check(client.create());
    seconds.push((performance.now() - started) / 1000);
    const { expected } = client;
    const ids = problemIds(findings, expected[0]);
    const isRight =
      ids.length === Math.min(expected.length, 1) && ids.every((id) => expected.includes(id));
    if (isRight) right++;
    const doubts = isRight ? [] : findings.filter(({ id }) => ids.includes(id));
    print(isRight ? 'ok' : 'WRONG', client, `${seconds.at(-1)?.toFixed(1)} s`, doubts);
  });
  const times = `median ${median(seconds).toFixed(1)} s, most ${Math.max(...seconds).toFixed(1)} s`;
  console.log(`Default run: ${right} of ${clients.length} get just what is expected; ${times}\n`);
  if (right < clients.length) process.exitCode = 1;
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

const wants = (part: string): boolean => (options.part ?? part) === part;
if (wants('default')) await measureDefaultRuns(zoo);
if (wants('independent')) await measureDefaultRuns(independents);
if (wants('generated')) await measureGeneratedRuns();
