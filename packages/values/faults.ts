import { isObject, type Json, type JsonObject } from '#model';
import { LIMITS } from './limits.js';
import type { Sampler } from './sampler.js';
import { numbersAround, suits } from './scalars.js';
import { take, typeOf, type Shape } from './shape.js';
import { isSchema, type Schema } from './types.js';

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

function wrongTypes(shapes: Shape[], current: Json | undefined): Json[] {
  const twins: Json[] = [];
  if (typeof current === 'number' || typeof current === 'boolean') twins.push(String(current));
  if (typeof current === 'string') twins.push(/^\d{1,9}$/.test(current) ? Number(current) : 1);
  const admits = (shape: Shape, value: Json): boolean => {
    const isAlike = (choice: Json): boolean =>
      typeof value === 'number' ? typeof choice === 'number' : typeOf(choice) === typeOf(value);
    return shape.allows(typeOf(value)) && (shape.choices?.some(isAlike) ?? true);
  };
  return [...twins, ...OF_EVERY_TYPE].filter(
    (value) => !shapes.some((shape) => admits(shape, value)),
  );
}

function* nearMisses(shape: Shape): Generator<Json> {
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
  if (shape.allows('string')) {
    const [least, most] = shape.range('Length');
    if (least > 0) yield 'x'.repeat(Math.min(least - 1, LIMITS.stringLength));
    if (most < LIMITS.stringLength) yield 'x'.repeat(most + 1);
    if (shape.all('pattern').length > 0) yield* ['no match!', '', '0', 'x'];
  }
}

function without(object: JsonObject, ...keys: (string | undefined)[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Under `anyOf`, one change is not enough where another branch still accepts the object. */
function* inEveryBranch(shapes: Shape[], fields: JsonObject, depth: number): Generator<Fault> {
  const lacking = shapes.map(({ required }) => required.at(-1));
  yield { value: without(fields, ...lacking), change: 'missing-field', depth };
  for (const wrong of OF_EVERY_TYPE) {
    const changed = shapes.flatMap(({ declared }) => declared).map((key) => [key, wrong] as const);
    yield { value: { ...fields, ...Object.fromEntries(changed) }, change: 'type', depth };
  }
}

/** Makes variations on a valid value that each aim at one keyword, down to a given depth. */
export class FaultFinder {
  constructor(
    private readonly sampler: Sampler,
    private readonly deepest: number,
  ) {}

  *faults(schemas: Schema[], current: Json | undefined, depth: number): Generator<Fault> {
    if (depth > this.deepest || schemas.length === 0) return;
    const shapes = [...this.sampler.shapes(schemas)];
    for (const value of wrongTypes(shapes, current)) yield { value, change: 'type', depth };
    for (const shape of shapes) {
      for (const value of nearMisses(shape)) yield { value, change: 'constraint', depth };
      if (shape.allows('object') && shape.concerns('object')) {
        const made = isObject(current) ? current : this.sampler.objectOf(shape, [], depth);
        yield* this.inFields(shape, made ?? {}, depth + 1);
        yield* this.inKeys(shape, made ?? {}, depth);
      }
      if (shape.allows('array') && shape.concerns('array'))
        yield* this.inArray(shape, current, depth);
    }
    if (shapes.length > 1 && isObject(current)) yield* inEveryBranch(shapes, current, depth + 1);
    // What `not` forbids, what meets two branches of a `oneOf`, and what meets `if` alone.
    for (const node of new Set(shapes.flatMap((shape) => shape.nodes))) {
      for (const aim of [node.not, node.oneOf?.slice(0, 2), node.if]) {
        if (aim === undefined) continue;
        for (const value of take(this.sampler.samples([aim].flat(), depth), 24)) {
          const merged = isObject(value) && isObject(current) ? [{ ...current, ...value }] : [];
          for (const each of [...merged, value]) yield { value: each, change: 'constraint', depth };
        }
      }
    }
  }

  private *inFields(shape: Shape, fields: JsonObject, depth: number): Generator<Fault> {
    // A validator that fills in defaults would repair the lack of a field that has one.
    const hasDefault = (key: string): number =>
      Number(
        shape.property(key).some((schema) => typeof schema === 'object' && 'default' in schema),
      );
    for (const key of shape.required
      .toSorted((a, b) => hasDefault(a) - hasDefault(b))
      .slice(0, 8)) {
      yield { value: without(fields, key), change: 'missing-field', depth };
    }
    yield { value: { ...fields, unexpected: true }, change: 'extra-field', depth };
    const costOfCopy = Object.keys(fields).length >> 4;
    const undeclared = [...take(this.sampler.freshKeys(shape), 1 + 6 * shape.keyPatterns.length)];
    for (const key of new Set([...shape.required, ...shape.declared, ...undeclared])) {
      const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
      for (const fault of this.faults(shape.property(key), field, depth)) {
        this.sampler.budget.spend(costOfCopy);
        yield { ...fault, value: { ...fields, [key]: fault.value } };
      }
    }
  }

  private *inKeys(shape: Shape, fields: JsonObject, depth: number): Generator<Fault> {
    const broken = (value: Json): Fault => ({ value, change: 'constraint', depth });
    const field = (key: string): JsonObject => ({
      [key]: this.sampler.part(shape.property(key), depth + 1) ?? 1,
    });
    for (const [key, brought] of shape.dependencies) {
      const triggered = { ...field(key), ...fields };
      if (isSchema(brought)) {
        yield broken(triggered);
        yield* this.faults([brought], triggered, depth);
      } else {
        yield { value: without(triggered, ...brought), change: 'missing-field', depth: depth + 1 };
      }
    }
    for (const { value: key } of this.faults(shape.all('propertyNames'), 'text', depth)) {
      if (typeof key === 'string') yield broken({ ...fields, ...field(key) });
    }
    const [least, most] = shape.range('Properties');
    if (least > 0) yield broken(Object.fromEntries(Object.entries(fields).slice(0, least - 1)));
    if (most < LIMITS.members) {
      const more = [...take(this.sampler.freshKeys(shape), most + 1)].map(field);
      yield broken(Object.assign({}, ...more, fields) as JsonObject);
    }
  }

  private *inArray(shape: Shape, current: Json | undefined, depth: number): Generator<Fault> {
    const [least, most] = shape.range('Items');
    const wanted = Math.min(LIMITS.members, Math.max(1, least, shape.tupleLength));
    const isUsable = Array.isArray(current) && current.length >= wanted;
    const items = isUsable ? current : this.sampler.arrayOf(shape, wanted, depth);
    const lengths = [least - 1, most + 1, items.length + 1, 0];
    lengths.push(...shape.numbers('maxContains').map((count) => count + 1));
    lengths.push(...shape.numbers('minContains').map((count) => count - 1));
    for (const length of new Set(lengths)) {
      if (length < 0 || length > LIMITS.members) continue;
      const value = Array.from({ length }, (_, index) => items[index] ?? items.at(-1) ?? 1);
      yield { value, change: 'constraint', depth };
    }
    for (let index = 0; index <= Math.min(shape.tupleLength, items.length); index++) {
      const schemas = [...shape.item(index), ...shape.all('contains')];
      for (const fault of this.faults(schemas, items[index], depth + 1)) {
        this.sampler.budget.spend(items.length >> 6);
        yield { ...fault, value: items.toSpliced(index, 1, fault.value) };
      }
    }
  }
}
