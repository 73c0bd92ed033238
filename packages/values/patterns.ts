import { realNow } from '#clock';
import { within } from '#model';
import { createRandExp } from './libraries.js';
import { Budget, GiveUp, LIMITS, REASONS } from './limits.js';
import { remembered } from './memo.js';

/** ECMAScript syntax that Python's `re` refuses or reads otherwise. Escapes are taken in pairs. */
const UNPORTABLE = /^(?:\\[^]|[^\\])*?(?:\\[pPck]|\\u\{|\(\?<[^=!]|\[\^?\])/;

const SEEDS = [1, 2, 3, 4, 5, 6];
const SLOW_MATCH_MS = 50;

interface Allowance {
  /** For making strings. */
  tokens: Budget;
  /** For matches that are slow, but stay within the limit of a single one. */
  slowMs: Budget;
}

function withinTime<Result>(match: () => Result): Result {
  // The second attempt tells a slow pattern from a machine that stalled.
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      return within(LIMITS.patternMs, match);
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
  throw new GiveUp(REASONS.slowPattern);
}

/** A schema's regular expression: matches that end, and strings that match. */
export class Pattern {
  private readonly unicode: RegExp;
  private readonly legacy: RegExp;
  private readonly matches = new Map<string, boolean>();
  private readonly sampled = new Map<number, string[]>();

  constructor(
    private readonly source: string,
    private readonly allowance: Allowance,
  ) {
    try {
      this.unicode = new RegExp(source, 'u');
      this.legacy = new RegExp(source);
    } catch {
      throw new GiveUp(REASONS.pattern);
    }
    if (UNPORTABLE.test(source)) throw new GiveUp(REASONS.pattern);
    this.provokeBacktracking();
  }

  test(text: string): boolean {
    let found = this.matches.get(text);
    if (found === undefined) {
      found = this.timed(() => this.unicode.test(text));
      if (this.matches.size < 200 && text.length < 200) this.matches.set(text, found);
    }
    return found;
  }

  /** Outside printable ASCII, engines disagree on classes, on `.` and on `$` before a newline. */
  dependsOnEngine(text: string): boolean {
    if (!/[^ -~]/.test(text)) return false;
    if (text.endsWith('\n') || /\\[dwsb]|\./i.test(this.source)) return true;
    return this.test(text) !== this.timed(() => this.legacy.test(text));
  }

  /** Strings that probably match, the same ones each time. `repeats` bounds `*` and `+`. */
  samples(repeats: number): string[] {
    return remembered(this.sampled, repeats, () => {
      const budget = new Budget(3 * LIMITS.stringLength);
      return SEEDS.flatMap((seed) => this.sample(seed, repeats, budget) ?? []);
    });
  }

  private sample(seed: number, repeats: number, budget: Budget): string | undefined {
    let state = seed;
    try {
      const generator = createRandExp(this.source);
      generator.max = repeats;
      generator.randInt = (low, high) => {
        state = (state * 48_271) % 2_147_483_647;
        return low + (state % (high - low + 1));
      };
      const expand = generator._gen.bind(generator);
      generator._gen = (token, groups) => {
        budget.spend();
        this.allowance.tokens.spend();
        return expand(token, groups);
      };
      const text = generator.gen();
      return text.length <= LIMITS.stringLength ? text : undefined;
    } catch {
      return undefined; // too long, or syntax that randexp lacks
    }
  }

  /** A long run of one part of a match, and then a mismatch, is what sets off backtracking. */
  private provokeBacktracking(): void {
    const texts = new Set<string>();
    for (const sample of this.samples(2)) {
      for (let at = 0; at < Math.min(sample.length, 16); at++) {
        texts.add(`${sample.slice(0, at)}${sample.charAt(at).repeat(48)}\0\n`);
      }
    }
    this.timed(() => texts.forEach((text) => this.unicode.test(text)));
  }

  private timed<Result>(match: () => Result): Result {
    this.allowance.slowMs.spend(0); // gives up if nothing is left
    const start = realNow();
    try {
      return withinTime(match);
    } finally {
      const ms = realNow() - start;
      if (ms > SLOW_MATCH_MS) this.allowance.slowMs.spend(Math.min(ms, 2 * LIMITS.patternMs));
    }
  }
}

/** The patterns of one schema, which share one allowance. */
export class Patterns {
  private readonly bySource = new Map<string, Pattern>();
  private readonly allowance: Allowance = {
    tokens: new Budget(30 * LIMITS.stringLength),
    slowMs: new Budget(8 * LIMITS.patternMs, REASONS.slowPattern),
  };

  get(source: string): Pattern {
    return remembered(this.bySource, source, () => {
      if (this.bySource.size >= LIMITS.patterns) throw new GiveUp(REASONS.tooLarge);
      return new Pattern(source, this.allowance);
    });
  }
}
