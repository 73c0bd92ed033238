import { LIMITS } from './limits.js';
import type { Sampler } from './sampler.js';
import { numbersAround, suits } from './scalars.js';
import { take, typeOf, type Shape } from './shape.js';
import { isRecord, isSchema, type Json, type JsonObject, type Schema } from './types.js';

/** A value with one thing changed, which probably makes it invalid. */
export interface Fault {
  value: Json;
  change: 'type' | 'extra-field' | 'missing-field' | 'constraint';
  /** How many levels down the change is. A missing or extra field is one below its object. */
  depth: number;
}

/** Those that no coercion repairs come first. */
const OF_EVERY_TYPE: Json[] = [
  'wrong type',
  { wrong: 'type' },
  ['wrong', 'type'],
  1.5,
  1,
  true,
  null,
];
const FAULT_DEPTH = 6;

function* wrongTypes(shapes: Shape[], current: Json | undefined): Generator<Json> {
  const isScalar = typeof current === 'number' || typeof current === 'boolean';
  const twins = isScalar ? [String(current)] : [];
  if (typeof current === 'string' && /^\d{1,9}$/.test(current)) yield Number(current);
  for (const value of [...twins, ...OF_EVERY_TYPE]) {
    const type = typeOf(value);
    const isNumeric = (other: Json): boolean =>
      typeof other === 'number' && typeof value === 'number';
    const admits = (shape: Shape): boolean =>
      shape.allows(type) &&
      (shape.choices?.some((choice) => typeOf(choice) === type || isNumeric(choice)) ?? true);
    if (!shapes.some(admits)) yield value;
  }
}

function* brokenScalars(shape: Shape): Generator<Json> {
  for (const choice of shape.choices?.slice(0, 4) ?? []) {
    if (typeof choice === 'string') yield `not-${choice}`;
    else if (typeof choice === 'number') yield* [choice + 1, choice - 1, choice + 1000];
    else if (typeof choice === 'boolean') yield !choice;
    else if (choice) yield Array.isArray(choice) ? [...choice, 'extra'] : { ...choice, extra: 1 };
  }
  if (shape.allows('integer') && shape.concerns('number')) {
    const outside = numbersAround(shape).filter((n) => !suits(shape, n) && shape.allows(typeOf(n)));
    yield* outside.slice(0, 12);
  }
  if (shape.allows('string') && shape.concerns('string')) {
    const [least, most] = shape.range('Length');
    if (least > 0) yield 'x'.repeat(Math.min(least - 1, LIMITS.stringLength));
    if (most < LIMITS.stringLength) yield 'x'.repeat(most + 1);
    if (shape.all('pattern').length > 0) yield* ['no match!', '', '0', 'x'];
  }
}

function* arrayFaults(
  sampler: Sampler,
  shape: Shape,
  current: Json | undefined,
  depth: number,
): Generator<Fault> {
  const [least, most] = shape.range('Items');
  const wanted = Math.min(LIMITS.members, Math.max(1, least, shape.tupleLength));
  const isUsable = Array.isArray(current) && current.length >= wanted;
  const items = isUsable ? current : sampler.arrayOf(shape, wanted, depth);
  const repeated = (length: number): Json[] =>
    Array.from({ length }, (_, index) => items[index] ?? items.at(-1) ?? 1);
  const lengths = [least - 1, most + 1, items.length + 1, 0];
  lengths.push(...shape.numbers('maxContains').map((count) => count + 1));
  lengths.push(...shape.numbers('minContains').map((count) => count - 1));
  for (const length of new Set(lengths)) {
    if (length < 0 || length > LIMITS.members) continue;
    yield { value: repeated(length), change: 'constraint', depth };
  }
  for (let index = 0; index <= Math.min(shape.tupleLength, items.length); index++) {
    const schemas = [...shape.item(index), ...shape.all('contains')];
    for (const fault of faultsOf(sampler, schemas, items[index], depth + 1)) {
      yield { ...fault, value: items.toSpliced(index, 1, fault.value) };
    }
  }
}

function* objectFaults(
  sampler: Sampler,
  shape: Shape,
  current: Json | undefined,
  depth: number,
): Generator<Fault> {
  const fields = isRecord(current)
    ? current
    : (sampler.objectOf(shape, shape.required, [], depth) ?? {});
  const without = (object: JsonObject, key: string): JsonObject =>
    Object.fromEntries(Object.entries(object).filter(([name]) => name !== key));
  const below = depth + 1;
  for (const key of shape.required) {
    yield { value: without(fields, key), change: 'missing-field', depth: below };
  }
  yield { value: { ...fields, unexpected: true }, change: 'extra-field', depth: below };

  const freshKeys = [
    ...take(sampler.freshKeys(shape), 1 + 6 * shape.keyPatterns.length),
    'unexpected',
  ];
  // Required fields first: a fault there is the one that is hardest to excuse.
  for (const key of new Set([...shape.required, ...shape.declared, ...freshKeys])) {
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    for (const fault of faultsOf(sampler, shape.property(key), field, below)) {
      yield { ...fault, value: { ...fields, [key]: fault.value } };
    }
  }
  for (const [key, brought] of shape.dependencies) {
    const triggered = { [key]: sampler.part(shape.property(key), below) ?? 1, ...fields };
    for (const name of Array.isArray(brought) ? brought : []) {
      yield { value: without(triggered, name), change: 'missing-field', depth: below };
    }
    if (isSchema(brought)) {
      yield { value: triggered, change: 'constraint', depth };
      yield* faultsOf(sampler, [brought], triggered, depth);
    }
  }
  for (const { value: key } of faultsOf(sampler, shape.all('propertyNames'), 'text', below)) {
    if (typeof key === 'string')
      yield { value: { ...fields, [key]: 1 }, change: 'constraint', depth };
  }
  const [least, most] = shape.range('Properties');
  if (least > 0) {
    const fewer = Object.fromEntries(Object.entries(fields).slice(0, least - 1));
    yield { value: fewer, change: 'constraint', depth };
  }
  if (most < LIMITS.members) {
    const keys = [...take(sampler.freshKeys(shape), most + 1)];
    const more = keys.map((key) => [key, sampler.part(shape.property(key), below) ?? 1] as const);
    yield { value: { ...Object.fromEntries(more), ...fields }, change: 'constraint', depth };
  }
}

/** Variations on `current`, which fits the schemas, that each aim at one keyword. */
export function* faultsOf(
  sampler: Sampler,
  schemas: Schema[],
  current: Json | undefined,
  depth: number,
): Generator<Fault> {
  if (depth > FAULT_DEPTH || schemas.length === 0) return;
  const shapes = [...sampler.shapes(schemas)];
  for (const value of wrongTypes(shapes, current)) yield { value, change: 'type', depth };
  for (const shape of shapes) {
    for (const value of brokenScalars(shape)) yield { value, change: 'constraint', depth };
    if (shape.allows('object') && shape.concerns('object')) {
      yield* objectFaults(sampler, shape, current, depth);
    }
    if (shape.allows('array') && shape.concerns('array')) {
      yield* arrayFaults(sampler, shape, current, depth);
    }
  }
  // What `not` forbids, what meets two branches of a `oneOf`, and what meets `if` alone.
  for (const node of new Set(shapes.flatMap((shape) => shape.nodes))) {
    const aims = [[node.not], node.oneOf?.slice(0, 2), [node.if]];
    for (const aim of aims.map((list) => list?.filter(isSchema) ?? [])) {
      for (const value of aim.length > 0 ? take(sampler.samples(aim, depth), 24) : []) {
        const merged = isRecord(value) && isRecord(current) ? { ...current, ...value } : value;
        yield { value: merged, change: 'constraint', depth };
      }
    }
  }
}
