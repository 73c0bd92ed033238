import { createRequire } from 'node:module';
import type * as FastCheck from 'fast-check';

let library: typeof FastCheck | undefined;

/** Loaded on first use: it would be a fifth of the start-up of a test that only needs a fake server. */
export function fastCheck(): typeof FastCheck {
  return (library ??= createRequire(import.meta.url)('fast-check') as typeof FastCheck);
}
