import {
  FAULTS,
  FAULT_TYPES,
  MODERN,
  unmetNeed,
  type Fault,
  type ItemScript,
  type ListKind,
  type Page,
  type ProbeKind,
  type Revision,
  type Step,
  type TriggeredChange,
  type Wire,
} from '#model';
import { LONG_TTL_MS } from '../oddities.js';
import type { Script } from '../corpus/template.js';
import type { Dice } from './dice.js';
import { Items } from './items.js';
import { oddPages, plainPages } from './layout.js';

const SHORT_TTL_MS = 10;

function faultKinds(revision: Revision, wire: Wire): Omit<Fault, 'at'>[] {
  const possible = FAULT_TYPES.filter((type) => !unmetNeed(FAULTS[type].needs, { revision, wire }));
  return possible.flatMap((type) => FAULTS[type].examples.map((example) => ({ type, ...example })));
}

const SEPARATE_PROBES: ProbeKind[] = [
  'valid',
  'error',
  'error-with-payload',
  'invalid-input',
  'unlisted',
];

/** Makes up what happens to one list: a first walk, and up to two episodes after it. */
export class ScriptGenerator {
  private readonly steps: Step[] = [];
  private readonly changes: TriggeredChange[] = [];
  private readonly faults: Fault[] = [];
  private readonly maker: Items;
  private items: ItemScript[];
  private pages: Page[];

  constructor(
    private readonly dice: Dice,
    list: ListKind,
    private readonly revision: Revision,
    private readonly wire: Wire,
  ) {
    this.maker = new Items(dice, list, revision);
    this.items = this.maker.first();
    this.pages = oddPages(dice, this.items);
  }

  script(withSteps: boolean): Script {
    const { dice, steps, changes, faults } = this;
    const pages = this.withTtl(this.pages);
    this.disturb(undefined, 20, 22);
    this.look();
    if (withSteps && dice.chance(72)) {
      this.episode();
      if (dice.chance(55)) this.episode();
    }
    return {
      pages,
      ...(changes.length > 0 && { changes }),
      ...(faults.length > 0 && { faults }),
      ...(withSteps && { steps }),
    };
  }

  private episode(): void {
    const { dice, steps } = this;
    const kinds = [
      'announced',
      'announced',
      'announced',
      'disturbed',
      'disturbed',
      'disturbed',
      'refreshed',
      'burst',
      'race',
      'single-page',
    ];
    const kind = dice.pick(this.revision >= MODERN ? [...kinds, 'ttl', 'ttl'] : kinds);
    if (kind === 'single-page') {
      steps.push({ do: 'page', page: dice.between(1, this.pages.length) }, { do: 'call' });
      return;
    }
    if (kind === 'announced') {
      this.change(true, oddPages);
      if (dice.chance(70)) steps.push({ do: 'call' });
    } else if (kind === 'disturbed') {
      this.change(true, (_, items) => plainPages(dice, items, 2));
      this.disturb(steps.length, 62, 100);
      steps.push({ do: 'wait' }, { do: 'peek' });
      if (dice.chance(65)) steps.push({ do: 'refresh' }, { do: 'peek' });
    } else if (kind === 'refreshed') {
      this.change(false, oddPages);
      steps.push({ do: 'refresh' });
    } else if (kind === 'burst') {
      this.change(dice.between(12, 24), plainPages);
      steps.push({ do: 'wait' });
    } else if (kind === 'race') {
      this.race();
    } else {
      this.change(true, (_, items) =>
        plainPages(dice, items, 2).map((page, index) => ({
          ...page,
          ttlMs: index === 0 && dice.chance(50) ? LONG_TTL_MS : SHORT_TTL_MS,
        })),
      );
      steps.push({ do: 'list' });
      this.change(false, plainPages);
      steps.push({ do: 'wait', ms: 3 * SHORT_TTL_MS });
    }
    this.look();
  }

  /** The last page of one walk is held while the list changes again. */
  private race(): void {
    const hold = { do: 'hold' as const, page: 1 };
    this.steps.push(hold);
    this.change(true, plainPages);
    hold.page = this.pages.length;
    this.steps.push({ do: 'list' }, { do: 'peek' });
    this.change(true, plainPages);
    this.steps.push({ do: 'list' }, { do: 'release' });
  }

  private change(
    announce: boolean | number,
    layOut: (dice: Dice, items: ItemScript[]) => Page[],
  ): void {
    this.items = this.maker.changed(this.items);
    this.pages = this.withTtl(layOut(this.dice, this.items));
    this.steps.push({ do: 'change', pages: this.pages, ...(announce !== true && { announce }) });
  }

  /** Perhaps a fault, or else perhaps a change, in the middle of the coming walk. */
  private disturb(step: number | undefined, faultPercent: number, changePercent: number): void {
    const { dice } = this;
    const last = this.pages.length;
    const at = {
      page: dice.between(last > 1 && dice.chance(75) ? 2 : 1, last),
      ...(step && { step }),
    };
    if (dice.chance(faultPercent)) {
      this.faults.push({ ...dice.pick(faultKinds(this.revision, this.wire)), at });
    } else if (dice.chance(changePercent)) {
      // With the first item gone too, no single version has the pages on both sides of the change.
      const changed = this.maker.changed(this.items);
      this.items = dice.chance(60) ? [...changed.slice(1), this.maker.fresh()] : changed;
      this.pages = plainPages(dice, this.items);
      const cursors = dice.pick(['live', 'live', 'live', 'snapshot', 'expire', 'expire'] as const);
      const inFlight = at.page === 1 || dice.chance(15);
      this.changes.push({
        pages: this.pages,
        ...(cursors !== 'live' && { cursors }),
        ...(dice.chance(cursors === 'expire' ? 65 : 25) && { announce: false }),
        at: { ...at, ...(inFlight && { inFlight }) },
      });
    }
  }

  private look(): void {
    const { dice, steps } = this;
    steps.push({ do: 'list' }, { do: 'call', ...(dice.chance(30) && { reverse: true }) });
    if (dice.chance(25)) steps.push({ do: 'call', probes: SEPARATE_PROBES });
  }

  private withTtl(pages: Page[]): Page[] {
    const isCacheable = this.revision >= MODERN && this.dice.chance(25);
    return isCacheable ? pages.map((page) => ({ ttlMs: LONG_TTL_MS, ...page })) : pages;
  }
}
