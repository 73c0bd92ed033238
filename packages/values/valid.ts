import { isDeepStrictEqual } from 'node:util';
import { unlessGivenUp } from './limits.js';
import type { Panel } from './panel.js';
import { Sampler, looksMissing } from './sampler.js';
import { take } from './shape.js';
import { isRecord, type Json, type JsonObject } from './types.js';

/** Adds each optional property that the value can take and stay valid. */
function filled(sampler: Sampler, start: JsonObject): JsonObject {
  let value = start;
  unlessGivenUp(() => {
    for (const shape of sampler.shapes([sampler.panel.document.root])) {
      for (const key of shape.declared.filter((name) => !Object.hasOwn(value, name))) {
        for (const field of take(sampler.parts(shape.property(key), 1), 24)) {
          const wider = { ...value, [key]: field };
          if (sampler.opinionOf(wider) !== 'valid') continue;
          value = wider;
          break;
        }
      }
    }
  });
  return value;
}

/** Objects come before any other type, and a cheap search before a careful one. */
function search(
  panel: Panel,
  odd: boolean,
  isWanted: (value: Json) => boolean,
  types: ('object' | undefined)[],
): Json | undefined {
  for (const only of types) {
    for (const careful of [false, true]) {
      const sampler = new Sampler(panel, { odd, careful });
      const found = unlessGivenUp(() => {
        for (const value of sampler.samples([panel.document.root], 0, only)) {
          if (isWanted(value) && sampler.opinionOf(value) === 'valid') return value;
        }
        return undefined;
      });
      if (found === undefined) continue;
      if (!isRecord(found)) return found;
      const full = filled(new Sampler(panel, { odd, careful: true }), found);
      return isWanted(full) ? full : found;
    }
  }
  return undefined;
}

export function findValid(panel: Panel): Json | undefined {
  return search(panel, false, () => true, ['object', undefined]);
}

function hasOddPart(value: Json): boolean {
  if (looksMissing(value)) return true;
  return typeof value === 'object' && (Object.values(value!) as Json[]).some(hasOddPart);
}

export function findOddValid(panel: Panel, valid: Json): Json | undefined {
  const isWanted = (value: Json): boolean => hasOddPart(value) && !isDeepStrictEqual(value, valid);
  // Before 2026-07-28 a result can only be an object, so it stays one where `valid` is one.
  return search(panel, true, isWanted, [isRecord(valid) ? 'object' : undefined]);
}
