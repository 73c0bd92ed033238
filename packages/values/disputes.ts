import type { Json } from '#model';
import type { SchemaDocument } from './document.js';
import { isTooDeep } from './limits.js';

/** Validators divide in binary, in decimal or with a tolerance: 0.3 / 0.1 splits them. */
export function isDisputedMultiple(value: number, step: number): boolean {
  if (Number.isInteger(value) && Number.isInteger(step)) return false;
  const quotient = value / step;
  if (!Number.isSafeInteger(Math.round(quotient))) return true;
  if (Number.isInteger(quotient)) return Number((quotient * step).toPrecision(15)) !== value;
  return Math.abs(quotient - Math.round(quotient)) < 1e-6;
}

/** Whether validators in other languages may judge the value otherwise than any ajv does. */
export function isDisputed(value: Json, document: SchemaDocument): boolean {
  const steps = document.uses('multipleOf')
    ? document.nodes.flatMap((n) => n.multipleOf ?? [])
    : [];
  const countsLength = document.uses('minLength', 'maxLength');
  const visit = (part: Json | undefined): boolean => {
    if (typeof part === 'number') {
      return !(Math.abs(part) <= 2 ** 53) || steps.some((step) => isDisputedMultiple(part, step));
    }
    // An astral character is one code point, and two UTF-16 units.
    if (typeof part === 'string') return countsLength && /[\ud800-\udfff]/.test(part);
    if (typeof part !== 'object' || part === null) return false;
    if (Array.isArray(part)) return part.some(visit);
    return Object.entries(part).some(
      ([key, field]) => key === '__proto__' || visit(key) || visit(field),
    );
  };
  return isTooDeep(value) || visit(value);
}
