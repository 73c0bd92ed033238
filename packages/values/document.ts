import { isObject } from '#model';
import { checkAgainstMetaSchema, dialectOf } from './dialects.js';
import type { Dialect } from './libraries.js';
import { GiveUp, LIMITS, REASONS } from './limits.js';
import { isSchema, type Keywords, type Schema } from './types.js';

/** Keywords whose subschemas apply to the same value, to its parts, or to nothing until referred to. */
const IN_PLACE = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
];
const ON_PARTS = [
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
];
const STORED = ['$defs', 'definitions'];
const APPLIED = [...IN_PLACE, ...ON_PARTS];
const ALL = [...APPLIED, ...STORED];
const BY_NAME = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  ...STORED,
]);
export const DYNAMIC_REFERENCES = ['$dynamicRef', '$recursiveRef'];
const REFERENCES = ['$ref', ...DYNAMIC_REFERENCES];

/** Only a base for relative references. Nothing is ever fetched. */
export const DEFAULT_BASE = 'pagewalk://schema/root';

function* subschemas(node: Keywords, keywords: string[]): Generator<[string[], Keywords]> {
  for (const keyword of keywords) {
    const held = node[keyword];
    if (typeof held !== 'object' || held === null) continue;
    if (!Array.isArray(held) && !BY_NAME.has(keyword)) yield [[keyword], held as Keywords];
    else {
      for (const [key, child] of Object.entries(held)) {
        if (isObject(child)) yield [[keyword, key], child];
      }
    }
  }
}

function resolveUri(reference: string, base: string): [resource: string, fragment: string] {
  try {
    const { href, hash } = new URL(reference, base);
    return [href.replace(/#.*/, ''), decodeURIComponent(hash.slice(1))];
  } catch {
    throw new GiveUp(REASONS.reference);
  }
}

interface Place {
  path: string[];
  base: string;
}

/** A schema that is valid and within the limits, with its references resolved. */
export class SchemaDocument {
  readonly dialect: Dialect;
  readonly nodes: Keywords[];
  private readonly places = new Map<Keywords, Place>();
  private readonly named = new Map<string, Keywords>();
  private readonly targets = new Map<Keywords, Schema[]>();
  private readonly keywords = new Set<string>();

  constructor(readonly root: Schema) {
    this.dialect = dialectOf(root);
    checkAgainstMetaSchema(root, this.dialect);
    if (typeof root !== 'boolean') {
      this.named.set(DEFAULT_BASE, root);
      this.index(root, { path: [], base: DEFAULT_BASE });
    }
    // The map grows meanwhile, when a reference points into an unknown keyword.
    for (const [node, { base }] of this.places) {
      const references = REFERENCES.map((keyword) => node[keyword]);
      const found = references.filter((reference) => typeof reference === 'string');
      const targets = found.map((reference) => this.resolve(reference, base));
      if (targets.length > 0) this.targets.set(node, targets);
    }
    this.nodes = [...this.places.keys()];
    if (this.hasReferences) this.checkReferences();
  }

  get hasReferences(): boolean {
    return this.targets.size > 0;
  }

  uses(...keywords: string[]): boolean {
    return keywords.some((keyword) => this.keywords.has(keyword));
  }

  isNode(value: unknown): value is Keywords {
    return this.places.has(value as Keywords);
  }

  /** What the node's references point to. A dynamic reference counts as a plain one. */
  targetsOf(node: Keywords): Schema[] {
    return this.targets.get(node) ?? [];
  }

  /** Whether the node has a dynamic reference that several anchors could answer. */
  dependsOnScope(node: Keywords): boolean {
    const isDynamic = node.$dynamicRef !== undefined || node.$recursiveRef !== undefined;
    const anchorOf = (each: Schema): unknown =>
      typeof each === 'boolean' ? undefined : (each.$dynamicAnchor ?? each.$recursiveAnchor);
    const anchors = isDynamic ? this.targetsOf(node).map(anchorOf).filter(Boolean) : [];
    return anchors.some(
      (anchor) => this.nodes.filter((each) => anchorOf(each) === anchor).length > 1,
    );
  }

  /** `DEFAULT_BASE` with the node's JSON pointer. */
  addressOf(node: Keywords): string {
    const escape = (key: string): string => key.replaceAll('~', '~0').replaceAll('/', '~1');
    const path = this.places.get(node)?.path ?? [];
    const pointer = path.map((key) => `/${encodeURIComponent(escape(key))}`).join('');
    return pointer ? `${DEFAULT_BASE}#${pointer}` : DEFAULT_BASE;
  }

  private index(node: Keywords, { path, base }: Place): void {
    if (this.places.has(node)) return;
    if (node.$async) throw new GiveUp(REASONS.async);
    if (node.$schema !== undefined && dialectOf(node) !== this.dialect) {
      throw new GiveUp(REASONS.dialect);
    }
    const anchors = [node.$anchor, node.$dynamicAnchor];
    if (typeof node.$id === 'string') {
      const [resource, anchor] = resolveUri(node.$id, base);
      if (anchor) anchors.push(anchor);
      if (!this.named.has(resource)) this.named.set(resource, node);
      base = resource;
    }
    for (const anchor of anchors) {
      if (typeof anchor === 'string') this.named.set(`${base}#${anchor}`, node);
    }
    if (this.places.set(node, { path, base }).size > LIMITS.subschemas) {
      throw new GiveUp(REASONS.tooLarge);
    }
    for (const keyword of Object.keys(node)) this.keywords.add(keyword);
    for (const [keys, child] of subschemas(node, ALL)) {
      this.index(child, { path: [...path, ...keys], base });
    }
  }

  private resolve(reference: string, base: string): Schema {
    const [resource, fragment] = resolveUri(reference, base);
    const isAnchor = fragment !== '' && !fragment.startsWith('/');
    let target: unknown = this.named.get(isAnchor ? `${resource}#${fragment}` : resource);
    const path = [...(this.places.get(target as Keywords)?.path ?? [])];
    for (const segment of isAnchor ? [] : fragment.split('/').slice(1)) {
      const key = segment.replaceAll('~1', '/').replaceAll('~0', '~');
      const holds = typeof target === 'object' && target !== null && Object.hasOwn(target, key);
      target = holds ? (target as Keywords)[key] : undefined;
      path.push(key);
    }
    if (!isSchema(target)) throw new GiveUp(REASONS.reference);
    if (typeof target !== 'boolean' && !this.places.has(target)) {
      checkAgainstMetaSchema(target, this.dialect);
      this.index(target, { path, base: resource });
    }
    return target;
  }

  private checkReferences(): void {
    this.measure(IN_PLACE, () => {
      throw new GiveUp(REASONS.loop);
    });
    this.measure(APPLIED, () => 1);
  }

  /** Gives up if any node is too large once references and the given keywords are followed. */
  private measure(keywords: string[], onCycle: () => number): void {
    const sizes = new Map<Keywords, number | 'open'>();
    const sizeOf = (node: Schema): number => {
      if (typeof node === 'boolean') return 1;
      const known = sizes.get(node);
      if (known !== undefined) return known === 'open' ? onCycle() : known;
      sizes.set(node, 'open');
      let size = 1;
      for (const [, child] of subschemas(node, keywords)) size += sizeOf(child);
      for (const target of this.targetsOf(node)) size += sizeOf(target);
      if (size > LIMITS.expandedSubschemas) throw new GiveUp(REASONS.tooLarge);
      sizes.set(node, size);
      return size;
    };
    this.nodes.forEach(sizeOf);
  }
}
