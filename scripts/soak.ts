// Looks for false alarms: the right clients of the zoo must get no failing finding.
import { Worker } from 'node:worker_threads';
import { Command, Option } from 'commander';
import { check } from '#kit';
import { WIRES, type Wire } from '#model';
import { rightClients, type Era } from '../test/zoo/index.js';
import { wholeNumber } from '../test/zoo/options.js';
import { inPool } from '../test/zoo/pool.js';

const CASES_PER_CHECK = 100;
const CHECKS_PER_LOG_LINE = 50;
const ERAS: Era[] = ['legacy', 'modern'];
const names = rightClients.map((create) => create().name);

const options = new Command('soak')
  .option('--cases <n>', 'generated cases in all', wholeNumber(1), 100_000)
  .option('--seed <n>', 'seed of the first check; each next one adds 1', wholeNumber(0), 1)
  .addOption(new Option('--wire <wire...>').choices(WIRES).default(['memory']))
  .addOption(new Option('--era <era...>').choices(ERAS).default(ERAS))
  .addOption(new Option('--client <name...>').choices(names).default(names, 'all'))
  .option('--jobs <n>', 'checks that run side by side', wholeNumber(1), 64)
  .option('--load <n>', 'threads that keep a core busy meanwhile', wholeNumber(0), 0)
  .parse()
  .opts<{
    cases: number;
    seed: number;
    wire: Wire[];
    era: Era[];
    client: string[];
    jobs: number;
    load: number;
  }>();

const subjects = options.wire
  .flatMap((wire) => options.era.map((era) => ({ wire, era })))
  .flatMap((route) => rightClients.map((create) => ({ route, client: create(route) })))
  .filter(({ client }) => options.client.includes(client.name));

// Small enough that every subject gets its turn, even in a short run.
const batch = Math.min(CASES_PER_CHECK, Math.ceil(options.cases / subjects.length));
const checks = Array.from({ length: Math.ceil(options.cases / batch) }, (_, index) => ({
  ...subjects[index % subjects.length]!,
  seed: options.seed + index,
  runs: Math.min(batch, options.cases - index * batch),
}));

for (let thread = 0; thread < options.load; thread++) {
  new Worker('for (;;);', { eval: true }).unref();
}

const cases = { total: 0, pass: 0, warn: 0, fail: 0, skipped: 0 };
const alarms = new Set<string>();
let finished = 0;
const started = performance.now();

await inPool(checks, options.jobs, async ({ client, route, seed, runs }) => {
  const report = await check(client, { corpus: false, seed, runs });
  for (const key of Object.keys(cases) as (keyof typeof cases)[]) cases[key] += report.cases[key];
  for (const { id, severity, message, scenario } of report.findings) {
    const alarm = `${client.name} (${route.wire}, ${route.era}): ${id}`;
    if (severity !== 'fail' || alarms.has(alarm)) continue;
    alarms.add(alarm);
    console.log(`FAIL ${alarm}, seed ${seed}\n  ${message}\n  ${JSON.stringify(scenario)}`);
  }
  const progress = `${cases.total} of ${options.cases}`;
  if (process.stderr.isTTY) process.stderr.write(`${progress}\r`);
  else if (++finished % CHECKS_PER_LOG_LINE === 0) console.error(progress);
});

const seconds = Math.round((performance.now() - started) / 1000);
const counts = Object.entries(cases).map(([outcome, count]) => `${outcome} ${count}`);
console.log(`${counts.join(', ')}; ${seconds} s`);
process.exitCode = alarms.size > 0 ? 1 : 0;
