import type { Arbitrary, Random, Stream, Value } from 'fast-check';
import {
  DEFAULT_WIRE,
  LAST_LEGACY,
  LIST_KINDS,
  WIRE_TRAITS,
  paged,
  type ListKind,
  type Listing,
  type Scenario,
} from '#model';
import type { Target } from '../corpus/index.js';
import { onLists } from '../corpus/variants.js';
import { NAME_PREFIXES } from '../oddities.js';
import { plainLists } from '../plain.js';
import { smallerThan } from '../shrink/index.js';
import { Dice } from './dice.js';
import { fastCheck } from './fast-check.js';
import { Items } from './items.js';
import { oddPages, plainPages } from './layout.js';
import { ScriptGenerator } from './script-generator.js';

/** Shrinks by the structure of a scenario, so a hand-written one shrinks like a generated one. */
function arbitraryOf(make: (dice: Dice) => Scenario): Arbitrary<Scenario> {
  const fc = fastCheck();
  return new (class extends fc.Arbitrary<Scenario> {
    generate(random: Random): Value<Scenario> {
      return new fc.Value(make(new Dice(random)), undefined);
    }

    canShrinkWithoutContext(value: unknown): value is Scenario {
      return typeof value === 'object' && value !== null;
    }

    shrink(scenario: Scenario): Stream<Value<Scenario>> {
      return new fc.Stream(smallerThan(scenario)).map(
        (smaller) => new fc.Value(smaller, undefined),
      );
    }
  })();
}

function neighbourFor(dice: Dice, list: ListKind): Scenario {
  // The names start over, so some are on both servers.
  const items = new Items(dice, list, LAST_LEGACY);
  const names = [items.fresh(), items.fresh(), 'elsewhere'].slice(dice.between(0, 2));
  const faults = [{ type: 'error', at: { page: 1 }, times: 'always' } as const];
  return onLists({ pages: plainPages(dice, names), ...(dice.chance(25) && { faults }) }, [list]);
}

function makeScenario(dice: Dice, target: Partial<Target>): Scenario {
  const { lists = ['tools'], revision = LAST_LEGACY, wire = DEFAULT_WIRE } = target;
  const takesSteps = target.observable?.steps !== false;
  if (takesSteps && dice.chance(3)) return { steps: [] };
  const list = lists.includes('tools') && dice.chance(75) ? 'tools' : dice.pick(lists);
  const script = new ScriptGenerator(dice, list, revision, wire).script(takesSteps);
  // Resources and templates share one capability, so a server mostly has both or neither.
  const isResource = (other: ListKind): boolean => other.startsWith('resource');
  const withOthers = dice.chance(70);
  const others = LIST_KINDS.filter((other) => {
    if (other === list || (other === 'resourceTemplates' && dice.chance(8))) return false;
    if (isResource(other) && isResource(list)) return true;
    return withOthers && (lists.includes(other) || (isResource(other) && lists.some(isResource)));
  });
  const beside = plainLists(others, 'a');
  const scenario = { ...beside, ...onLists(script, [list]) };
  // What a client keeps from one list's walk must not leak into the next one's.
  const before = others.find((other) => lists.includes(other));
  if (before && scenario.steps && dice.chance(20)) {
    scenario[before] = paged(2, { prefix: NAME_PREFIXES[before] });
    scenario.steps.push(
      { do: 'list', list: before },
      { do: 'refresh', list },
      { do: 'list', list },
    );
  }
  if (target.neighbours && dice.chance(50))
    scenario.neighbours = [{ ...beside, ...neighbourFor(dice, list) }];
  if (WIRE_TRAITS[wire].hasHeaders && dice.chance(35)) scenario.replies = 'sse';
  if (WIRE_TRAITS[wire].carriesBytes && dice.chance(12)) {
    scenario.splitFrames = true;
    const [first, second] = scenario[list]?.pages ?? [];
    if (first && second) first.next = '页面二';
  }
  return scenario;
}

/**
 * Whole scenarios, each with a random subset of features switched on, and with only what is
 * meaningful for the target. Default: tools, in memory, in 2025-11-25.
 */
export function scenarios(target: Partial<Target> = {}): Arbitrary<Scenario> {
  return arbitraryOf((dice) => makeScenario(dice, target));
}

/** Legal lists of distinct, plainly named tools, with empty pages and odd or repeated cursors. */
export function listings(): Arbitrary<Listing> {
  const make = (dice: Dice): Scenario => {
    const items = new Items(dice, 'tools', LAST_LEGACY);
    const pages = oddPages(
      dice,
      Array.from({ length: dice.between(0, 8) }, () => items.fresh()),
    );
    return {
      tools: {
        pages: pages.map((page) => (typeof page.next === 'string' ? page : { items: page.items })),
      },
    };
  };
  return arbitraryOf(make)
    .filter(({ tools }) => tools !== undefined)
    .map(({ tools }) => tools as Listing);
}

const BATCH = 50;

/** The generated cases of one seed, by number. A case does not depend on which others are run. */
export function generatedCases(target: Target, seed: number): (index: number) => Scenario {
  const arbitrary = scenarios(target);
  let batch = { number: -1, cases: [] as Scenario[] };
  return (index) => {
    const number = Math.floor(index / BATCH);
    if (batch.number !== number) {
      const batchSeed =
        Math.imul(seed, 0x9e3779b1) ^ Math.imul(number, 0x85ebca6b) ^ (seed / 2 ** 32);
      batch = { number, cases: fastCheck().sample(arbitrary, { seed: batchSeed, numRuns: BATCH }) };
    }
    return batch.cases[index % BATCH] as Scenario;
  };
}
