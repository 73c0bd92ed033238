import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject } from '#model';
import { LIMITS, unlessGivenUp } from './limits.js';
import type { Panel } from './panel.js';
import { Sampler, looksMissing, type Style } from './sampler.js';
import { TYPES, take, type TypeName } from './shape.js';

/** Cheapest first. Staying shallow is also what makes a recursive schema take its way out. */
const EFFORTS = [
  { careful: false, deepest: 5 },
  { careful: true, deepest: 5 },
  { careful: true, deepest: LIMITS.valueDepth },
];

const OTHER_TYPES = TYPES.filter((type) => type !== 'object');

/** Adds each optional property that the value can take and stay valid. */
function filled(panel: Panel, style: Style, start: JsonObject): JsonObject {
  const sampler = new Sampler(panel, style);
  let value = start;
  unlessGivenUp(() => {
    for (const shape of sampler.shapes([panel.document.root])) {
      // The properties of another branch may be allowed, but they do not belong to this value.
      if (!shape.describes(start)) continue;
      for (const key of shape.declared.filter((name) => !Object.hasOwn(value, name))) {
        for (const field of take(sampler.parts(shape.property(key), 1), 24)) {
          const wider = { ...value, [key]: field };
          if (sampler.opinionOf(wider) !== 'valid') continue;
          value = wider;
          break;
        }
      }
      return;
    }
  });
  return value;
}

function search(
  panel: Panel,
  odd: boolean,
  types: TypeName[],
  isWanted: (value: Json) => boolean,
): Json | undefined {
  for (const effort of EFFORTS) {
    const sampler = new Sampler(panel, { odd, ...effort });
    const found = unlessGivenUp(() => {
      for (const value of sampler.samples([panel.document.root], 0, { types })) {
        sampler.budget.spend();
        if (isWanted(value) && sampler.opinionOf(value) === 'valid') return value;
      }
      return undefined;
    });
    if (found === undefined) continue;
    const full = isObject(found) ? filled(panel, { odd, ...effort, careful: true }, found) : found;
    return isWanted(full) ? full : found;
  }
  return undefined;
}

export function findValid(panel: Panel): Json | undefined {
  const any = (): boolean => true;
  return search(panel, false, ['object'], any) ?? search(panel, false, OTHER_TYPES, any);
}

function hasOddPart(value: Json): boolean {
  if (looksMissing(value)) return true;
  return typeof value === 'object' && (Object.values(value!) as Json[]).some(hasOddPart);
}

export function findOddValid(panel: Panel, valid: Json): Json | undefined {
  const isWanted = (value: Json): boolean => hasOddPart(value) && !isDeepStrictEqual(value, valid);
  // Before 2026-07-28 a result can only be an object, so it stays one where `valid` is one.
  return search(panel, true, isObject(valid) ? ['object'] : OTHER_TYPES, isWanted);
}

export function findDialectValid(panel: Panel): Json | undefined {
  if (!panel.dialectMatters) return undefined;
  const sampler = new Sampler(panel, { odd: false, careful: false, deepest: 5 });
  return unlessGivenUp(() => {
    const samples = take(sampler.samples([panel.document.root], 0, { types: ['object'] }), 24);
    return [...samples].find((value) => panel.fitsOwnDialectOnly(value));
  });
}
