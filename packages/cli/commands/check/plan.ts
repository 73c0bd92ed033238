import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { CheckOptions as Plan } from '#kit';
import { UsageError, type Scenario } from '#model';
import { MAX_SEED } from '../../shared/option-parsers.js';
import { STDOUT } from '../../shared/outputs.js';
import { isCatalogCase, isScenarioFile, loadScenario } from '../../shared/scenario-source.js';
import { readCatalog } from './catalog-file.js';
import type { CheckOptions } from './options.js';

function conflictIn(options: CheckOptions): string | undefined {
  const { baseline, updateBaseline, shard, seed, corpus, runs, scenario, catalog } = options;
  if (baseline === STDOUT) return '--baseline needs a file';
  if (updateBaseline && baseline === undefined) return '--update-baseline needs --baseline FILE';
  if (updateBaseline && shard) return '--update-baseline needs a whole run, without --shard';
  if (shard && seed === 'random') {
    return '--seed random would give each shard another run; give all shards one number';
  }
  if (!corpus && runs === 0 && !scenario && !baseline)
    return '--no-corpus with --runs 0 leaves nothing to run';
  if (catalog !== undefined && scenario?.every(isScenarioFile) && !runs) {
    return '--catalog has no effect on a scenario file, which holds its own definitions';
  }
  return undefined;
}

/** A name stays a name, so that --catalog can be laid into its case. */
async function scenarioOrName(argument: string, hasCatalog: boolean): Promise<Scenario | string> {
  if (isScenarioFile(argument)) return loadScenario(argument);
  if (!hasCatalog || !(await isCatalogCase(argument))) await loadScenario(argument);
  return argument;
}

/** Reads every input file, so that a bad one is refused before a client starts. */
export async function planOf(options: CheckOptions): Promise<Plan> {
  const conflict = conflictIn(options);
  if (conflict) throw new UsageError(conflict);
  const { runs, seed, corpus, shard, scenario, catalog, baseline, updateBaseline } = options;
  if (baseline !== undefined && !updateBaseline && !existsSync(baseline)) {
    throw new UsageError(`${baseline}: no such file; --update-baseline makes it`);
  }
  return {
    corpus,
    runs,
    seed: seed === 'random' ? randomInt(MAX_SEED) : seed,
    shard,
    baseline,
    updateBaseline,
    scenarios:
      scenario &&
      (await Promise.all(scenario.map((one) => scenarioOrName(one, catalog !== undefined)))),
    catalog: catalog === undefined ? undefined : readCatalog(catalog),
    jobs: options.jobs,
    rules: options.rule,
    settleMs: options.settleMs,
    timeoutMs: options.timeoutMs,
  };
}
