import { faultsOf, type Fault } from './faults.js';
import { unlessGivenUp } from './limits.js';
import type { Panel } from './panel.js';
import { Sampler } from './sampler.js';
import {
  INVALID_KINDS,
  isRecord,
  type InvalidKind,
  type InvalidValues,
  type Json,
} from './types.js';

/** The kinds that a fault may turn out to be, if it is invalid. */
function possibleKinds({ change, depth }: Fault): InvalidKind[] {
  if (depth >= 2) return ['nested'];
  return change === 'type' ? ['coercible', 'wrong-type'] : [change];
}

function isOfKind(panel: Panel, value: Json, kind: InvalidKind): boolean {
  if (kind === 'coercible') return panel.passesAfter('coerce', value) === true;
  if (kind === 'wrong-type') return panel.passesAfter('coerce-arrays', value) === false;
  if (kind === 'extra-field') return panel.passesAfter('strip', value) === true;
  return true;
}

export function findInvalid(panel: Panel, valid: Json | undefined): InvalidValues {
  const { root } = panel.document;
  const sampler = new Sampler(panel, { odd: false, careful: false });
  const found: InvalidValues = {};
  let unclassified: Json | undefined;

  const consider = (fault: Fault): void => {
    sampler.budget.spend();
    const open = possibleKinds(fault).filter((kind) => !(kind in found));
    if (open.length === 0 && (!panel.dialectMatters || 'dialect' in found)) return;
    const opinion = sampler.opinionOf(fault.value);
    if (opinion === 'dialect' && !('dialect' in found)) found.dialect = fault.value;
    if (opinion !== 'invalid') return;
    const kind = open.find((each) => isOfKind(panel, fault.value, each));
    if (kind) found[kind] = fault.value;
    else if (unclassified === undefined) unclassified = fault.value;
  };

  const others: Fault[] = [];
  unlessGivenUp(() => {
    const shapes = [...sampler.shapes([root])];
    const isObjectRooted =
      shapes.length > 0 && shapes.every(({ types }) => types.length === 1 && types[0] === 'object');
    // An SDK turns down a result that is no object before any schema is consulted.
    const prefersObjects = isObjectRooted || isRecord(valid);
    for (const fault of faultsOf(sampler, [root], valid, 0)) {
      if (!prefersObjects || isRecord(fault.value)) consider(fault);
      else if (!isObjectRooted) others.push(fault);
    }
  });
  if (Object.keys(found).length === 0) unlessGivenUp(() => others.forEach(consider));
  if (Object.keys(found).length === 0 && unclassified !== undefined)
    found.constraint = unclassified;
  return Object.fromEntries(
    INVALID_KINDS.filter((kind) => kind in found).map((kind) => [kind, found[kind]]),
  );
}
