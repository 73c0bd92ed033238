// Where ajv's code for a keyword is wrong, quadratic or nested once for each subschema, this replaces it.
import { createRequire } from 'node:module';
import type * as AjvModule from 'ajv';
import type { Ajv, Code, CodeKeywordDefinition, KeywordCxt } from 'ajv';
import type * as Dependencies from 'ajv/dist/vocabularies/applicator/dependencies.js';
import { isObject, jsonEqual, type Json, type JsonObject } from '#model';
import { areUnique, countInConstants, countInEnum } from './equality.js';
import { isMultipleOf } from './multiple-of.js';

type Generate = (cxt: KeywordCxt) => void;
type Codegen = Pick<typeof AjvModule, '_' | 'Name'>;

const require = createRequire(import.meta.url);

/** How deep the code for the subschemas of one keyword may nest. */
const SUBSCHEMAS_PER_BLOCK = 32;
const WITH_MANY_SUBSCHEMAS = [
  'allOf',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'items',
  'patternProperties',
  'prefixItems',
  'properties',
];

/** The code that applies a function to the value and to what the keyword holds. */
function applied(
  { _ }: Codegen,
  cxt: KeywordCxt,
  ref: (data: never, rule: never) => unknown,
): Code {
  return _`${cxt.gen.scopeValue('func', { ref })}(${cxt.data}, ${cxt.schemaValue})`;
}

/** Whether a schema asks for one value, and nothing beyond that value's own type. */
function isConstant(schema: Json, ajv: Ajv): boolean {
  if (!isObject(schema) || schema.const === undefined) return false;
  const { const: value, type } = schema;
  const fitsType =
    type === 'integer' ? Number.isInteger(value) : type === typeof value && type !== 'object';
  const isIdle = (key: string): boolean => (key === 'type' ? fitsType : !ajv.getKeyword(key));
  return Object.keys(schema).every((key) => key === 'const' || isIdle(key));
}

/** `anyOf` and `oneOf`, with one branch after the other. */
function union(codegen: Codegen, cxt: KeywordCxt): void {
  const { _, Name } = codegen;
  const { gen, keyword, it } = cxt;
  const branches = cxt.schema as Json[];
  const suffices = (count: Code): Code =>
    keyword === 'oneOf' ? _`${count} === 1` : _`${count} > 0`;
  const allowsAll = (branch: Json): boolean =>
    branch === true ||
    (isObject(branch) && !Object.keys(branch).some((key) => it.self.getKeyword(key)));
  // The other branches then need not even compile.
  if (keyword === 'anyOf' && !it.opts.unevaluated && branches.some(allowsAll)) return;
  cxt.setParams({ passing: _`null` });
  // An enum whose values have titles.
  if (branches.every((branch) => isConstant(branch, it.self)))
    return cxt.pass(suffices(applied(codegen, cxt, countInConstants)));
  // Once the outcome is known, further branches matter only to `unevaluatedProperties` and its kin.
  const enough = keyword === 'oneOf' ? 2 : it.opts.unevaluated ? branches.length : 1;
  const [passed, valid] = [gen.let('passed', 0), gen.name('valid')];
  for (const schemaProp of branches.keys()) {
    gen.if(_`${passed} < ${enough}`, () => {
      const branch = cxt.subschema({ keyword, schemaProp, compositeRule: true }, valid);
      gen.if(valid, () => {
        gen.code(_`${passed}++`);
        cxt.mergeEvaluated(branch, Name);
      });
    });
  }
  cxt.result(
    suffices(passed),
    () => cxt.reset(),
    () => cxt.error(true),
  );
}

/** Gives ajv a few subschemas at a time, and still stops at the first error. */
function inBlocks({ _ }: Codegen, cxt: KeywordCxt, generate: Generate): void {
  const { gen } = cxt;
  const whole = cxt.schema as object;
  const isList = Array.isArray(whole);
  const entries = Object.entries(whole);
  const isOneSchema = cxt.keyword === 'items' && !isList;
  if (isOneSchema || entries.length <= SUBSCHEMAS_PER_BLOCK) return generate(cxt);
  const noErrors = _`errors === ${gen.const('before', _`errors`)}`;
  for (let start = 0; start < entries.length; start += SUBSCHEMAS_PER_BLOCK) {
    const part = Object.fromEntries(entries.slice(start, start + SUBSCHEMAS_PER_BLOCK));
    // In a list with holes each subschema keeps its index.
    cxt.schema = isList ? Object.assign([], part) : part;
    gen.if(noErrors, () => gen.block(() => generate(cxt)));
  }
  cxt.ok(noErrors);
}

const protoOf = (map: unknown): Json | undefined =>
  Object.getOwnPropertyDescriptor(map ?? {}, '__proto__')?.value as Json | undefined;

/** ajv skips the key `__proto__`, but not a pattern that matches it. */
function restateProto(schema: JsonObject): void {
  for (const [pattern, rule] of [
    ['^(?:__proto__)$', protoOf(schema.properties)],
    ['(?:__proto__)', protoOf(schema.patternProperties)],
  ] as const) {
    if (rule === undefined) continue;
    schema.patternProperties = { ...(schema.patternProperties as JsonObject), [pattern]: rule };
  }
}

export function replaceKeywords(ajv: Ajv, codegen: Codegen): Ajv {
  // In place, since the order of the keywords matters. Each instance has its own definitions.
  function replace(keyword: string, code: (cxt: KeywordCxt, original: Generate) => void): void {
    const definition = ajv.getKeyword(keyword) as CodeKeywordDefinition | false;
    if (!definition) return;
    const original = definition.code;
    definition.code = (cxt) => code(cxt, original);
  }

  replace('const', (cxt) => cxt.pass(applied(codegen, cxt, jsonEqual)));
  replace('enum', (cxt) => {
    if ((cxt.schema as Json[]).length === 0) throw new Error('an enum is empty');
    cxt.pass(applied(codegen, cxt, countInEnum));
  });
  replace('multipleOf', (cxt) => cxt.pass(applied(codegen, cxt, isMultipleOf)));
  replace('uniqueItems', (cxt) => {
    if (cxt.schema) cxt.pass(applied(codegen, cxt, areUnique));
  });
  Object.assign(ajv.getKeyword('uniqueItems'), { error: { message: 'has an item twice' } });
  for (const keyword of ['anyOf', 'oneOf']) replace(keyword, (cxt) => union(codegen, cxt));
  // ajv's own way of telling the two forms apart skips `__proto__`.
  replace('dependencies', (cxt) => {
    const { validatePropertyDeps, validateSchemaDeps } =
      require('ajv/dist/vocabularies/applicator/dependencies.js') as typeof Dependencies;
    const entries = Object.entries(cxt.schema as Record<string, never>);
    const those = (lists: boolean): Record<string, never> =>
      Object.fromEntries(entries.filter(([, rule]) => Array.isArray(rule) === lists));
    validatePropertyDeps(cxt, those(true));
    validateSchemaDeps(cxt, those(false));
  });
  for (const keyword of WITH_MANY_SUBSCHEMAS) {
    replace(keyword, (cxt, original) => inBlocks(codegen, cxt, original));
  }
  replace('unevaluatedProperties', (cxt, original) => {
    // A table to look names up in, and not one comparison for each.
    const { it, gen } = cxt;
    if (typeof it.props === 'object' && !(it.props instanceof codegen.Name)) {
      it.props = gen.scopeValue('obj', { ref: { __proto__: null, ...it.props } });
    }
    original(cxt);
  });
  // Whichever of these comes first in a schema does it for the others.
  for (const keyword of ['additionalProperties', 'properties', 'patternProperties']) {
    replace(keyword, (cxt, original) => {
      restateProto(cxt.parentSchema);
      cxt.schema = cxt.parentSchema[keyword] as unknown;
      original(cxt);
    });
  }
  return ajv;
}
