import { messageOf, type ListKind } from '#model';
import { DriftRefusedError } from './diff.js';
import { IncompleteCatalogError } from './errors.js';

const ITEMS_NAMED = 5;

const warn = (message: string): void => process.emitWarning(message, 'PagewalkRegistryWarning');

/** Runs a callback that nobody awaits, so that it cannot end the process. `false` if it broke. */
export async function tell(name: string, callback: () => unknown): Promise<boolean> {
  try {
    await callback();
  } catch (error) {
    // The registry knows of its own failures, and has them in the evidence.
    if (error instanceof IncompleteCatalogError || error instanceof DriftRefusedError) return true;
    warn(`${name} failed: ${messageOf(error)}`);
    return false;
  }
  return true;
}

/** A name is the server's text, and must not steer a terminal. */
const quote = (name: string): string =>
  JSON.stringify(name.slice(0, 200)).replace(/\p{C}/gu, '\uFFFD');

export function warnOfExcluded(reasons: Map<string, string>, kind: ListKind): void {
  const named = [...reasons].slice(0, ITEMS_NAMED).map(([name, why]) => `${quote(name)} (${why})`);
  const rest = reasons.size - named.length;
  warn(`Left out of the ${kind} list: ${named.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`);
}
