import type { Options } from 'ajv';
import { FOREIGN_KEYWORDS, NEWER_KEYWORDS, isDraft } from './dialects.js';
import { DYNAMIC_REFERENCES, type SchemaDocument } from './document.js';
import type { Dialect } from './libraries.js';
import type { Keywords } from './types.js';
import { UNEVALUATED } from './unevaluated.js';

/** One way in which a right validator may understand a schema. */
export interface Interpretation {
  dialect: Dialect;
  /** Whether it honours the dialect that the schema declares or defaults to. */
  own: boolean;
  formats?: boolean;
  /** Whether our own `unevaluatedItems` and `unevaluatedProperties` replace ajv's. */
  exactUnevaluated?: boolean;
  /** Compiled without our keywords, so it must never be run. */
  untouched?: boolean;
  options?: Options;
  /** Changes a copy of each subschema. */
  rewrite?(node: Keywords): void;
}

/** As ajv reads a dialect. One that has no tuples under `items` is taken to skip them. */
function asAjv(dialect: Dialect, own: boolean): Interpretation {
  const rewrite = (node: Keywords): void => {
    if (dialect === '2020-12' && Array.isArray(node.items)) delete node.items;
  };
  return { dialect, own, rewrite };
}

/** As the specification reads it, without ajv's extensions and habits. */
function asWritten(base: Interpretation): Interpretation {
  const ignoreKeywordsWithRef = isDraft(base.dialect);
  const rewrite = (node: Keywords): void => {
    base.rewrite?.(node);
    for (const keyword of FOREIGN_KEYWORDS[base.dialect]) delete node[keyword];
    // ajv's option leaves `type` in force.
    if (ignoreKeywordsWithRef && node.$ref !== undefined) delete node.type;
    for (const keyword of isDraft(base.dialect) ? [] : DYNAMIC_REFERENCES) {
      const $ref = node[keyword];
      if (typeof $ref === 'string') node.allOf = [...(node.allOf ?? []), { $ref }];
      delete node[keyword];
    }
  };
  const options = { ignoreKeywordsWithRef, ownProperties: true };
  return { ...base, rewrite, options, exactUnevaluated: base.own && !isDraft(base.dialect) };
}

const ANNOTATIONS = new Set([
  '$ref',
  '$schema',
  '$defs',
  'definitions',
  '$comment',
  'title',
  'description',
  'default',
  'examples',
]);

function hasAssertionBesideRef(node: Keywords): boolean {
  return node.$ref !== undefined && Object.keys(node).some((key) => !ANNOTATIONS.has(key));
}

/** By default ajv finds `constructor` and its like on every object. */
function namesInheritedProperty(node: Keywords): boolean {
  const maps = [node.properties, node.dependencies, node.dependentRequired, node.dependentSchemas];
  const names = maps.flatMap((map) => Object.keys(map ?? {}));
  return [...names, ...(node.required ?? [])].some((name) => name in Object.prototype);
}

/** The readings that can differ on this schema, ajv's own first. Most schemas need only that. */
export function interpretationsOf(document: SchemaDocument): Interpretation[] {
  const { dialect, nodes } = document;
  const hasRefSiblings = nodes.some(hasAssertionBesideRef);
  const dialectMatters =
    hasRefSiblings ||
    document.uses('dependencies', ...NEWER_KEYWORDS) ||
    nodes.some((node) => Array.isArray(node.items));
  const dialects = new Set<Dialect>(dialectMatters ? [dialect, '2020-12', 'draft-07'] : [dialect]);
  const ajvDeparts =
    document.uses(...DYNAMIC_REFERENCES, ...UNEVALUATED) || nodes.some(namesInheritedProperty);
  const readings = [...dialects].flatMap((each) => {
    const interpretation = asAjv(each, each === dialect);
    const departs =
      ajvDeparts || document.uses(...FOREIGN_KEYWORDS[each]) || (isDraft(each) && hasRefSiblings);
    return departs ? [interpretation, asWritten(interpretation)] : [interpretation];
  });
  if (!document.uses('format')) return readings;
  return [...readings, ...readings.map((interpretation) => ({ ...interpretation, formats: true }))];
}
