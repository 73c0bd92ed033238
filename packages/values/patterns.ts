import { Script, createContext, type Context } from 'node:vm';
import { createRandExp } from './libraries.js';
import { GiveUp, LIMITS, REASONS } from './limits.js';

/** ECMAScript syntax that Python's `re` refuses or reads otherwise. Escapes are taken in pairs. */
const UNPORTABLE = /^(?:\\[^]|[^\\])*?(?:\\[pPck]|\\u\{|\(\?<[^=!]|\[\^?\])/;

let sandbox: { script: Script; context: Context } | undefined;

/** A running match can only be stopped by the watchdog of `vm`. */
function withinTime<Result>(match: () => Result): Result {
  sandbox ??= { script: new Script('match()'), context: createContext() };
  sandbox.context.match = match;
  // The second attempt tells a slow pattern from a machine that stalled.
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      return sandbox.script.runInContext(sandbox.context, { timeout: LIMITS.patternMs }) as Result;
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
  private isSlow = false;

  constructor(private readonly source: string) {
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
  *samples(repeats: number): Generator<string> {
    for (let seed = 0; seed < 6; seed++) {
      const text = this.sample(seed, repeats);
      if (text !== undefined) yield text;
    }
  }

  private sample(seed: number, repeats: number): string | undefined {
    let state = seed + 1;
    let draws = 0;
    try {
      const generator = createRandExp(this.source);
      generator.max = repeats;
      generator.randInt = (low, high) => {
        if (++draws > 4 * LIMITS.stringLength || low > LIMITS.stringLength) throw new GiveUp();
        state = (state * 48_271) % 2_147_483_647;
        return low + (state % (Math.min(high - low, LIMITS.stringLength) + 1));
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
    if (this.isSlow) throw new GiveUp(REASONS.slowPattern);
    this.isSlow = true;
    const result = withinTime(match);
    this.isSlow = false;
    return result;
  }
}
