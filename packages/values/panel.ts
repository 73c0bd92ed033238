import type { Options } from 'ajv';
import type { Json } from '#model';
import { isDisputed } from './disputes.js';
import type { SchemaDocument } from './document.js';
import { Budget, GiveUp, LIMITS, REASONS, unlessGivenUp } from './limits.js';
import { remembered } from './memo.js';
import { Patterns, type Pattern } from './patterns.js';
import { interpretationsOf, type Interpretation } from './interpretations.js';
import type { Schema } from './types.js';
import { Validator, type Guards } from './validator.js';

/** `dialect`: invalid in the schema's own dialect, and valid in another. */
export type Opinion = 'valid' | 'invalid' | 'dialect' | 'disputed';
export type Repair = 'coerce' | 'coerce-arrays' | 'strip';

const REPAIRS: Record<Repair, Options> = {
  coerce: { coerceTypes: true },
  'coerce-arrays': { coerceTypes: 'array' },
  strip: { removeAdditional: true },
};

/** A validator for each interpretation of one schema. A value counts only where they all agree. */
export class Panel implements Guards {
  private readonly validators: Validator[] = [];
  private readonly repairers = new Map<Repair, Validator>();
  private readonly patterns = new Patterns();
  private steps = new Budget(0);
  /** Of all validations so far, so that a search can pay for its own. */
  stepsTaken = 0;

  constructor(readonly document: SchemaDocument) {
    for (const node of document.nodes) {
      if (node.pattern !== undefined) this.pattern(node.pattern);
      for (const source of Object.keys(node.patternProperties ?? {})) this.pattern(source);
    }
    for (const interpretation of interpretationsOf(document)) {
      const validator = this.compile(interpretation);
      if (validator) this.validators.push(validator);
    }
    // ajv overflows its stack on some references to an inner `$id`, which our step keyword hides.
    if (document.hasReferences && document.nodes.slice(1).some((node) => node.$id !== undefined)) {
      this.compile({ dialect: document.dialect, own: true, untouched: true });
    }
  }

  get dialectMatters(): boolean {
    return this.validators.some(({ interpretation }) => !interpretation.own);
  }

  pattern(source: string): Pattern {
    return this.patterns.get(source);
  }

  step(): void {
    this.stepsTaken++;
    this.steps.spend();
  }

  opinionOf(value: Json): Opinion {
    if (isDisputed(value, this.document)) return 'disputed';
    const votes = this.validators.map((validator) => this.vote(validator, value));
    if (votes.includes(undefined)) return 'disputed';
    if (!votes.includes(false)) return 'valid';
    if (!votes.includes(true)) return 'invalid';
    const ownAccepts = this.validators.some(
      ({ interpretation }, index) => interpretation.own && votes[index],
    );
    return ownAccepts ? 'disputed' : 'dialect';
  }

  keywordsBrokenBy(value: Json): string[] {
    const own = this.validators[0]!;
    return this.vote(own, value) === false ? own.brokenKeywords : [];
  }

  fitsOwnDialectOnly(value: Json): boolean {
    if (isDisputed(value, this.document)) return false;
    const agrees = (validator: Validator): boolean =>
      this.vote(validator, value) === validator.interpretation.own;
    return this.dialectMatters && this.validators.every(agrees);
  }

  /** Whether a subschema accepts a value. It only guides a search, and confirms nothing. */
  admits(schema: Schema, value: Json): boolean {
    const strictest = this.validators.findLast(({ interpretation }) => interpretation.own)!;
    return this.vote(strictest, value, schema) === true;
  }

  /** Whether a validator that repairs values lets this one through. */
  passesAfter(repair: Repair, value: Json): boolean | undefined {
    // Without arrays the two are the same, and each costs a compilation.
    const hasArrays = (): boolean =>
      this.document.nodes.some((node) => node.type?.includes('array'));
    if (repair === 'coerce-arrays' && !Array.isArray(value) && !hasArrays()) repair = 'coerce';
    const repairer = remembered(this.repairers, repair, () => {
      const interpretation = { ...this.validators[0]!.interpretation, options: REPAIRS[repair] };
      return new Validator(this.document, interpretation, this);
    });
    return this.vote(repairer, structuredClone(value));
  }

  /** Another dialect's interpretation is left out where it cannot be had. */
  private compile(interpretation: Interpretation): Validator | undefined {
    try {
      return new Validator(this.document, interpretation, this);
    } catch {
      if (interpretation.own) throw new GiveUp(REASONS.refused);
      return undefined;
    }
  }

  private vote(
    validator: Validator,
    value: Json,
    schema = this.document.root,
  ): boolean | undefined {
    this.steps = new Budget(LIMITS.referenceSteps);
    return unlessGivenUp(() => validator.accepts(schema, value));
  }
}
