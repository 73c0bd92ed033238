import type { Json, JsonObject } from '#model';
import { Budget, LIMITS } from './limits.js';
import type { Opinion, Panel } from './panel.js';
import { numbers, strings } from './scalars.js';
import { TYPES, shapesOf, take, typeOf, type Shape, type TypeName } from './shape.js';
import { isSchema, type Schema } from './types.js';

export interface Style {
  /** Prefer values that look missing. */
  odd: boolean;
  /** Check each part against its subschemas, which costs a compilation for each. */
  careful: boolean;
  /** The deepest level at which a value may have a part. */
  deepest: number;
}

interface Wish {
  types?: readonly TypeName[];
  /** How many samples of each type to give at most. */
  count?: number;
}

/** Optional properties and items are filled in above this depth, which also ends recursion. */
const FILLED_DEPTH = 2;
const SAMPLES_PER_TYPE = 12;
const SAMPLES_PER_OBJECT = 100;
const ODD_ORDER: TypeName[] = ['null', 'boolean', 'integer', 'string', 'array', 'object', 'number'];

export function looksMissing(value: Json): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** One search for values that probably fit a schema. It gives up when its budget is spent. */
export class Sampler {
  readonly budget = new Budget(LIMITS.searchSteps);

  constructor(
    readonly panel: Panel,
    private readonly style: Style,
  ) {}

  opinionOf(value: Json): Opinion {
    return this.paidFor(value, () => this.panel.opinionOf(value));
  }

  shapes(schemas: Schema[]): Iterable<Shape> {
    return shapesOf(schemas, this.panel, this.budget);
  }

  /** Likely values, the most natural first. */
  *samples(schemas: Schema[], depth: number, wish: Wish = {}): Generator<Json> {
    const { types = TYPES, count = SAMPLES_PER_TYPE } = wish;
    const { odd, deepest } = this.style;
    if (depth > deepest) return;
    for (const shape of this.shapes(schemas)) {
      const { choices } = shape;
      if (choices) {
        this.budget.spend(choices.length >> 4);
        const fitting = choices.filter((choice) => types.includes(typeOf(choice)));
        yield* new Set([...fitting.filter((choice) => looksMissing(choice) === odd), ...fitting]);
        continue;
      }
      const allowed = odd ? ODD_ORDER.filter((type) => shape.allows(type)) : shape.types;
      for (const type of allowed.filter((each) => types.includes(each))) {
        const most = type === 'object' ? Math.max(count, SAMPLES_PER_OBJECT) : count;
        yield* take(this.ofType(shape, type, depth), most);
      }
    }
  }

  /** The first sample for a part of a value. */
  part(schemas: Schema[], depth: number): Json | undefined {
    const [first] = this.parts(schemas, depth);
    return first;
  }

  *parts(schemas: Schema[], depth: number, wish?: Wish): Generator<Json> {
    this.budget.spend();
    for (const value of this.samples(schemas, depth, wish)) {
      const admits = (schema: Schema): boolean =>
        this.paidFor(value, () => this.panel.admits(schema, value));
      this.budget.spend(1 + (JSON.stringify(value).length >> 8));
      if (!this.style.careful || schemas.every(admits)) yield value;
    }
  }

  /** Names for properties that the shape does not declare. */
  *freshKeys(shape: Shape): Generator<string> {
    for (const source of shape.keyPatterns) yield* this.panel.pattern(source).samples(2);
    const rules = shape.all('propertyNames');
    if (rules.length > 0) yield* this.samples(rules, 0, { types: ['string'] }) as Iterable<string>;
    for (let count = 1; count <= LIMITS.members; count++) yield `extra${count}`;
  }

  /** An array of the given length, as far as items can be found for it. */
  arrayOf(shape: Shape, length: number, depth: number): Json[] {
    const wanted = shape.all('contains');
    const copies = Math.max(1, ...shape.numbers('minContains'));
    const isUnique = shape.all('uniqueItems').includes(true);
    const start = length > shape.tupleLength ? shape.tupleLength : 0;
    const items: Json[] = [];
    const seen = new Set<string>();
    for (let index = 0; index < length; index++) {
      const contained = index >= start ? wanted[Math.floor((index - start) / copies)] : undefined;
      const schemas =
        contained === undefined ? shape.item(index) : [contained, ...shape.item(index)];
      for (const item of this.parts(schemas, depth + 1, { count: SAMPLES_PER_TYPE + index })) {
        const text = isUnique ? JSON.stringify(item) : undefined;
        if (text !== undefined && seen.has(text)) continue;
        if (text !== undefined) seen.add(text);
        items.push(item);
        break;
      }
      if (items.length <= index) break;
    }
    return items;
  }

  /** An object with what the shape requires and these optional keys, if values can be found. */
  objectOf(shape: Shape, optional: string[], depth: number): JsonObject | undefined {
    const [least, most] = shape.range('Properties');
    if (least > LIMITS.members) return undefined;
    const fields = new Map<string, Json>();
    const { dependencies } = shape;
    const add = (key: string): boolean => {
      if (fields.has(key)) return true;
      const brought = dependencies.filter(([trigger]) => trigger === key).map(([, what]) => what);
      const value = brought.includes(false) ? undefined : this.part(shape.property(key), depth + 1);
      if (value === undefined) return false;
      fields.set(key, value);
      return brought
        .filter((what) => Array.isArray(what))
        .flat()
        .every(add);
    };
    if (!shape.required.every(add)) return undefined;
    for (const key of optional) if (fields.size < most) add(key);
    for (const keys of fields.size < least ? [shape.declared, this.freshKeys(shape)] : []) {
      for (const key of keys) {
        if (fields.size >= least) break;
        add(key);
      }
    }
    return Object.fromEntries(fields);
  }

  private ofType(shape: Shape, type: TypeName, depth: number): Iterable<Json> {
    const { odd } = this.style;
    switch (type) {
      case 'null':
        return [null];
      case 'boolean':
        return [!odd, odd];
      case 'integer':
      case 'number':
        return numbers(shape, type === 'integer', odd);
      case 'string':
        return strings(shape, this.panel, odd);
      case 'array':
        return this.arrays(shape, depth);
      case 'object':
        return this.objects(shape, depth);
    }
  }

  private *arrays(shape: Shape, depth: number): Generator<Json> {
    const [least, most] = shape.range('Items');
    const contained = shape.all('contains').length * Math.max(1, ...shape.numbers('minContains'));
    const full = Math.max(1, shape.tupleLength + contained);
    const isFilled = depth <= FILLED_DEPTH && !this.style.odd;
    const wishes = isFilled ? [full, contained, 0, full + 1] : [contained, 0, full, full + 1];
    for (const length of new Set(wishes.map((wish) => Math.min(most, Math.max(least, wish))))) {
      if (length > LIMITS.members) continue;
      const items = this.arrayOf(shape, length, depth);
      if (items.length >= least) yield items;
    }
  }

  private *objects(shape: Shape, depth: number): Generator<Json> {
    const { declared } = shape;
    const isFilled = depth < (this.style.odd ? 1 : FILLED_DEPTH);
    const first = this.objectOf(shape, isFilled ? declared : [], depth);
    if (!first) return;
    yield first;
    const bare = (isFilled && this.objectOf(shape, [], depth)) || first;
    if (bare !== first) yield bare;
    // One field added or changed: enough to settle most cases of `not`, `oneOf` and `else`.
    for (const key of new Set([
      ...Object.keys(bare),
      ...declared,
      ...take(this.freshKeys(shape), 1),
    ])) {
      for (const value of take(this.parts(shape.property(key), depth + 1), 4)) {
        yield { ...bare, [key]: value };
      }
    }
    const brought = shape.dependencies.filter(([key]) => Object.hasOwn(bare, key));
    const schemas = brought.map(([, what]) => what).filter(isSchema);
    for (const wider of schemas.length > 0 ? this.shapes([...shape.nodes, ...schemas]) : []) {
      yield this.objectOf(wider, [], depth) ?? bare;
    }
  }

  private paidFor<Result>(value: Json, check: () => Result): Result {
    const before = this.panel.stepsTaken;
    const result = check();
    this.budget.spend(2 + (JSON.stringify(value).length >> 6) + this.panel.stepsTaken - before);
    return result;
  }
}
