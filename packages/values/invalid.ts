import { INVALID_KINDS, isObject, type Json } from '#model';
import { FaultFinder, type Fault } from './faults.js';
import { LIMITS, unlessGivenUp } from './limits.js';
import type { Panel } from './panel.js';
import { Sampler } from './sampler.js';
import type { InvalidKind, InvalidValues } from './types.js';

/** The kinds that a fault may turn out to be, if it is invalid. */
function possibleKinds({ change, depth }: Fault): InvalidKind[] {
  if (depth >= 2) return ['nested'];
  return change === 'type' ? ['coercible', 'wrong-type'] : [change];
}

function isOfKind(panel: Panel, value: Json, kind: InvalidKind): boolean {
  if (kind === 'coercible') return panel.passesAfter('coerce', value) === true;
  if (kind === 'extra-field') return panel.passesAfter('strip', value) === true;
  return kind !== 'wrong-type' || panel.passesAfter('coerce-arrays', value) === false;
}

function admitsOnlyObjects(sampler: Sampler): boolean {
  const shapes = [...sampler.shapes([sampler.panel.document.root])];
  return shapes.length > 0 && shapes.every(({ types }) => types.join() === 'object');
}

export function findInvalid(panel: Panel, valid: Json | undefined): InvalidValues {
  const found = new Map<InvalidKind, Json>();
  const unclassified: Json[] = [];
  const seeks = (kinds: InvalidKind[]): boolean =>
    kinds.some((kind) => !found.has(kind)) || (panel.dialectMatters && !found.has('dialect'));
  const newSampler = (): Sampler =>
    new Sampler(panel, { odd: false, careful: false, deepest: LIMITS.faultDepth + 2 });

  const search = (deepest: number, isWanted: (fault: Fault) => boolean): void => {
    const sampler = newSampler();
    for (const fault of new FaultFinder(sampler, deepest).faults([panel.document.root], valid, 0)) {
      sampler.budget.spend();
      if (deepest > 1 && !seeks(['nested'])) return;
      const kinds = possibleKinds(fault);
      if (!isWanted(fault) || !seeks(kinds)) continue;
      const opinion = sampler.opinionOf(fault.value);
      if (opinion === 'dialect' && !found.has('dialect')) found.set('dialect', fault.value);
      if (opinion !== 'invalid') continue;
      const kind = kinds.find((each) => !found.has(each) && isOfKind(panel, fault.value, each));
      if (kind) found.set(kind, fault.value);
      else unclassified.push(fault.value);
    }
  };

  // An SDK turns down a result that is no object before it consults any schema.
  const onlyObjects = unlessGivenUp(() => admitsOnlyObjects(newSampler())) ?? true;
  const keepsType = ({ value }: Fault): boolean =>
    isObject(value) || !(onlyObjects || isObject(valid));
  // The top level has a budget of its own, so that one large property cannot starve the others.
  unlessGivenUp(() => search(1, keepsType));
  unlessGivenUp(() => search(LIMITS.faultDepth, (fault) => fault.depth > 1 && keepsType(fault)));
  if (found.size === 0 && unclassified.length === 0 && !onlyObjects) {
    unlessGivenUp(() => search(1, (fault) => !keepsType(fault)));
    unlessGivenUp(() => search(LIMITS.faultDepth, (fault) => !keepsType(fault)));
  }
  if (found.size === 0 && unclassified.length > 0) found.set('constraint', unclassified[0]!);
  const kinds = INVALID_KINDS.filter((kind) => found.has(kind));
  return Object.fromEntries(kinds.map((kind) => [kind, found.get(kind)]));
}
