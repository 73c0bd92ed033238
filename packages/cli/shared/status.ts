import { safeText } from '#report';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';
/** A client prints the same again in each of hundreds of cases. */
const QUIET_LIMIT = { lines: 20, characters: 4000 };

/** What goes to stderr during a run: the client's own output, and on a terminal the progress. */
export class Status {
  readonly #live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  readonly #left: { lines: number; characters: number };
  #progress = '';
  #redraw: NodeJS.Timeout | undefined;

  constructor(verbose = false) {
    this.#left = verbose ? { lines: Infinity, characters: Infinity } : { ...QUIET_LIMIT };
  }

  progress(text: string): void {
    this.#progress = text;
    if (this.#live) this.#redraw ??= setTimeout(() => this.#draw(), REDRAW_MS);
  }

  /** Shows a line of the client's, and tells whether there is room for another. */
  clientOutput(line: string): boolean {
    if (this.#isFull()) return false;
    const shown = line.slice(0, this.#left.characters);
    this.#left.lines -= 1;
    this.#left.characters -= shown.length;
    this.note(`client: ${shown}`);
    if (this.#isFull()) this.note("(--verbose shows the rest of the client's output)");
    return !this.#isFull();
  }

  note(line: string): void {
    process.stderr.write(`${this.#live ? CLEAR_LINE : ''}${safeText(line)}\n`);
    this.progress(this.#progress);
  }

  close(): void {
    clearTimeout(this.#redraw);
    if (this.#live) process.stderr.write(CLEAR_LINE);
  }

  #isFull(): boolean {
    return this.#left.lines <= 0 || this.#left.characters <= 0;
  }

  #draw(): void {
    this.#redraw = undefined;
    // A line that wraps can't be cleared.
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(CLEAR_LINE + safeText(this.#progress).slice(0, width));
  }
}
