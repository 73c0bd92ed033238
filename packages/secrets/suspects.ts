import { finderOf } from './finder.js';
import type { Input } from './inputs.js';
import { partsOf, type Part } from './parts.js';
import { isWords, randomRuns } from './shapes.js';
import type { Span } from './spans.js';

/** A part of an input that may be a secret. */
export interface Suspect {
  source: string;
  text: string;
  /** `word`: nothing speaks for a secret but that it is too long to be sure. */
  reason: 'credential' | 'random' | 'no-word' | 'word';
  find: (text: string) => Span[];
}

const SWITCH = /^(true|false|yes|off|none|null|undefined)$/i;
/** A port, a size, a version, a date or an IP address. */
const NUMBER = /^(v?\d{1,5}([.:-]\d{1,5})*[a-z]{0,2})$/i;

function reasonOf({ text, role }: Part): Suspect['reason'] | undefined {
  if (text.length < 3 || SWITCH.test(text)) return undefined;
  if (role === 'credential') return 'credential';
  const isUuid = /[\da-f]{8}(-[\da-f]{4}){3}/i.test(text);
  if (isUuid || randomRuns(text, 8).length > 0) return 'random';
  if (role === 'setting' || text.length < 5 || NUMBER.test(text) || text.startsWith('--')) {
    return undefined;
  }
  if (!isWords(text)) return 'no-word';
  return text.length < 8 ? undefined : 'word';
}

/** Every part of the inputs that cannot be told from a secret. */
export function suspectsAmong(inputs: Input[]): Suspect[] {
  return inputs.flatMap((input) =>
    partsOf(input).flatMap((part) => {
      const reason = reasonOf(part);
      const { text } = part;
      return reason ? { source: input.source, text, reason, find: finderOf(text) } : [];
    }),
  );
}
