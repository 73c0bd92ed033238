import type { Code } from './code.js';

/**
 * How a file tells that the fault is there, as code for fixed places in it. A check must pass for
 * every legal fix, so where it cannot tell a fault from a legal outcome, it refuses the scenario.
 */
export interface Check {
  state?: Code;
  /** In the server, with `list` and `cursor`; then with `at`; then with `number` and `pages`. */
  onRequest?: Code;
  onCursor?: Code;
  onPage?: Code;
  /** When `connect`, `list` or `refresh` throws, with `error`. */
  onRefusal?: string;
  /** When `list` resolves, with `entries`. */
  onList?: Code;
  /** After the last `list`, once the client has had time to take in a change, with `entries`. */
  settled?: Code;
  /** After each step. */
  afterStep?: Code;
  /** After the call that the finding is about, with `outcome`, `calls` and `entry`. */
  afterCall?: Code;
  atEnd?: Code;
}

export const faultIf = (condition: string, message: string): string =>
  `if (${condition}) fault(\`${message}\`);`;
