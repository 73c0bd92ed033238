import { isObject, type Json, type JsonObject } from '#model';
import type { Budget } from './limits.js';
import type { Panel } from './panel.js';
import { isSchema, type Keywords, type Schema } from './types.js';

export const TYPES = ['object', 'string', 'integer', 'number', 'boolean', 'array', 'null'] as const;
export type TypeName = (typeof TYPES)[number];

const HINTS: Partial<Record<TypeName, RegExp>> = {
  object: /properties|^required$|^dependen|^propertyNames$/i,
  string: /Length$|^pattern$|^format$/,
  integer: /imum$|^multipleOf$/,
  number: /imum$|^multipleOf$/,
  array: /items$|contains$/i,
};

export function typeOf(value: Json): TypeName {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : (typeof value as TypeName);
}

/**
 * One way through a schema's choices: subschemas that all apply to one value. It is a guide to
 * likely values, and leaves `not` and the exclusiveness of `oneOf` to the validators.
 */
export class Shape {
  constructor(
    readonly nodes: Keywords[],
    private readonly panel: Panel,
  ) {}

  /** The value of a keyword in each subschema that has it. */
  all<Name extends string>(keyword: Name): Exclude<Keywords[Name], undefined>[] {
    const values = this.nodes.map((node) => node[keyword]).filter((value) => value !== undefined);
    return values as Exclude<Keywords[Name], undefined>[];
  }

  numbers(...keywords: string[]): number[] {
    return keywords.flatMap((name) => this.all(name)).filter((value) => typeof value === 'number');
  }

  /** The bounds that `minLength` and `maxLength`, or a pair like them, set. */
  range(measure: 'Length' | 'Items' | 'Properties'): [least: number, most: number] {
    return [
      Math.max(0, ...this.numbers(`min${measure}`)),
      Math.min(...this.numbers(`max${measure}`)),
    ];
  }

  /** The values that `const` or `enum` leave. */
  get choices(): Json[] | undefined {
    const fixed = this.all('const');
    return fixed.length > 0 ? fixed : this.all('enum')[0];
  }

  allows(type: TypeName): boolean {
    return this.all('type').every((declared) => {
      const names = [declared].flat();
      return names.includes(type) || (type === 'integer' && names.includes('number'));
    });
  }

  /** Whether a keyword constrains values of this type. */
  concerns(type: TypeName): boolean {
    return this.nodes.some((node) => Object.keys(node).some((key) => HINTS[type]?.test(key)));
  }

  /** The allowed types, those that the keywords speak of first. */
  get types(): TypeName[] {
    const allowed = TYPES.filter((type) => this.allows(type));
    if (allowed.length < 2) return allowed;
    return [...new Set([...allowed.filter((type) => this.concerns(type)), ...allowed])];
  }

  get required(): string[] {
    return [...new Set(this.all('required').flat())];
  }

  get declared(): string[] {
    return [...new Set(this.all('properties').flatMap((properties) => Object.keys(properties)))];
  }

  /** Whether the object has what this shape requires, with the constants that mark a branch. */
  describes(object: JsonObject): boolean {
    const holds = (key: string, schema: Schema): boolean =>
      typeof schema === 'boolean' ||
      typeof schema.const !== 'string' ||
      schema.const === object[key];
    return this.required.every(
      (key) =>
        Object.hasOwn(object, key) && this.property(key).every((schema) => holds(key, schema)),
    );
  }

  get keyPatterns(): string[] {
    return this.all('patternProperties').flatMap((patterns) => Object.keys(patterns));
  }

  /** By property: the names or the schema that its presence brings in. */
  get dependencies(): [string, string[] | Schema][] {
    const maps = ['dependentRequired', 'dependentSchemas', 'dependencies'].flatMap((keyword) =>
      this.all(keyword).filter(isObject),
    );
    return maps.flatMap((map) => Object.entries(map) as [string, string[] | Schema][]);
  }

  property(key: string): Schema[] {
    const found = this.nodes.flatMap<Schema>((node) => {
      const { properties = {}, patternProperties = {} } = node;
      const matching = Object.entries(patternProperties)
        .filter(([source]) => this.panel.pattern(source).test(key))
        .map(([, schema]) => schema);
      if (Object.hasOwn(properties, key)) matching.unshift(properties[key]!);
      return matching.length > 0 ? matching : (node.additionalProperties ?? []);
    });
    return found.length > 0 ? found : this.all('unevaluatedProperties');
  }

  get tupleLength(): number {
    const tuples = [...this.all('prefixItems'), ...this.all('items')].filter(Array.isArray);
    return Math.max(0, ...tuples.map((tuple) => tuple.length));
  }

  item(index: number): Schema[] {
    const found = this.nodes.map(({ items, prefixItems, additionalItems }): unknown => {
      if (Array.isArray(items)) return items[index] ?? additionalItems;
      return (Array.isArray(prefixItems) ? (prefixItems[index] as unknown) : undefined) ?? items;
    });
    const schemas = found.filter(isSchema);
    return schemas.length > 0 ? schemas : this.all('unevaluatedItems');
  }
}

/** Each branch is a list of schemas that apply together. */
type Fork = Schema[][];

function forksOf(node: Keywords): Fork[] {
  const forks = [node.anyOf, node.oneOf].flatMap((branches) =>
    branches ? [branches.map((branch) => [branch])] : [],
  );
  if (isSchema(node.if)) {
    forks.push([[node.if, node.then].filter(isSchema), [node.else].filter(isSchema)]);
  }
  return forks;
}

const MAX_SHAPES = 32;

/** The first ways in which a value can meet all of the schemas. */
export function* shapesOf(schemas: Schema[], panel: Panel, budget: Budget): Generator<Shape> {
  function* expand(taken: Keywords[], added: Schema[], open: Fork[]): Generator<Shape> {
    const nodes = new Set(taken);
    const queue = [...added];
    const forks = [...open];
    for (const node of queue) {
      budget.spend();
      if (node === false) return;
      if (node === true || nodes.has(node)) continue;
      nodes.add(node);
      queue.push(...panel.document.targetsOf(node), ...(node.allOf ?? []));
      forks.push(...forksOf(node));
    }
    const [fork, ...rest] = forks;
    if (!fork) yield new Shape([...nodes], panel);
    else for (const branch of fork) yield* expand([...nodes], branch, rest);
  }
  yield* take(expand([], schemas, []), MAX_SHAPES);
}

export function* take<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  for (const item of items) {
    yield item;
    if (--count <= 0) return;
  }
}
