import type { Ajv, Options, ValidateFunction } from 'ajv';
import type { SchemaDocument } from './document.js';
import { isDisputed } from './disputes.js';
import { FORMAT_SAMPLES } from './formats.js';
import { addFormats, createAjv } from './libraries.js';
import { Budget, GiveUp, LIMITS, REASONS, unlessGivenUp } from './limits.js';
import { Pattern } from './patterns.js';
import { readingsOf, type Reading } from './readings.js';
import type { Json, Keywords, Schema } from './types.js';

/** `dialect`: invalid in the schema's own dialect, and valid in another. */
export type Opinion = 'valid' | 'invalid' | 'dialect' | 'disputed';
export type Repair = 'coerce' | 'coerce-arrays' | 'strip';

const REPAIRS: Record<Repair, Options> = {
  coerce: { coerceTypes: true },
  'coerce-arrays': { coerceTypes: 'array' },
  strip: { removeAdditional: true },
};

const ROOT_KEY = 'pagewalk://schema/root';
/** A keyword put beside each reference, to count the steps of a validation. */
const STEP = 'pagewalk:step';

interface Validator {
  reading: Reading;
  ajv: Ajv;
  validate: ValidateFunction;
}

/** A validator for each reading of one schema. A value counts only where they all agree. */
export class Panel {
  private readonly validators: Validator[] = [];
  private readonly repairers = new Map<Repair, Validator>();
  private readonly patterns = new Map<string, Pattern>();
  private steps = new Budget(0);
  /** References followed so far, so that a search can pay for them. */
  stepsTaken = 0;

  constructor(readonly document: SchemaDocument) {
    for (const node of document.nodes) {
      if (node.pattern !== undefined) this.pattern(node.pattern);
      for (const source of Object.keys(node.patternProperties ?? {})) this.pattern(source);
    }
    for (const reading of readingsOf(document)) {
      try {
        this.validators.push(this.compile(reading));
      } catch {
        if (reading.own) throw new GiveUp(REASONS.refused);
      }
    }
  }

  get dialectMatters(): boolean {
    return this.validators.some(({ reading }) => !reading.own);
  }

  pattern(source: string): Pattern {
    let pattern = this.patterns.get(source);
    if (!pattern) this.patterns.set(source, (pattern = new Pattern(source)));
    return pattern;
  }

  opinionOf(value: Json): Opinion {
    if (isDisputed(value, this.document)) return 'disputed';
    const votes = this.validators.map(({ validate }) => this.run(validate, value));
    if (votes.every((vote) => vote === true)) return 'valid';
    if (votes.every((vote) => vote === false)) return 'invalid';
    const ownReject = this.validators.every(
      ({ reading }, at) => !reading.own || votes[at] === false,
    );
    return ownReject && !votes.includes(undefined) ? 'dialect' : 'disputed';
  }

  /** Whether a subschema accepts a value. It only guides a search, and confirms nothing. */
  admits(schema: Schema, value: Json): boolean {
    if (typeof schema === 'boolean') return schema;
    const { ajv } = this.validators.findLast(({ reading }) => reading.own)!;
    let validate: ValidateFunction | undefined;
    try {
      validate = ajv.getSchema(ROOT_KEY + this.document.fragmentOf(schema));
    } catch {
      return true;
    }
    return !validate || this.run(validate, value) === true;
  }

  /** Whether a validator that repairs values lets this one through. */
  passesAfter(repair: Repair, value: Json): boolean | undefined {
    let repairer = this.repairers.get(repair);
    if (!repairer) {
      repairer = this.compile({ ...this.validators[0]!.reading, options: REPAIRS[repair] });
      this.repairers.set(repair, repairer);
    }
    return this.run(repairer.validate, structuredClone(value));
  }

  private run(validate: ValidateFunction, value: Json): boolean | undefined {
    this.steps = new Budget(LIMITS.referenceSteps);
    return unlessGivenUp(() => validate(value));
  }

  /**
   * An instance without meta-schemas is cheap. Having one for each validator keeps equal `$id`s
   * apart, and lets the compiled code be collected, which a shared instance never does.
   */
  private compile(reading: Reading): Validator {
    const regExp = Object.assign((source: string) => this.guarded(source), { code: 'pattern' });
    const ajv = createAjv(reading.dialect, {
      meta: false,
      validateSchema: false,
      validateFormats: reading.formats ?? false,
      inlineRefs: false,
      code: { optimize: false, regExp },
      ...reading.options,
    });
    if (reading.formats) {
      addFormats(ajv);
      for (const [name, sample] of FORMAT_SAMPLES) {
        if (!ajv.formats[name]) ajv.addFormat(name, (text) => text === sample);
      }
    }
    ajv.addKeyword({ keyword: STEP, before: '$ref', errors: false, validate: () => this.step() });
    const text = JSON.stringify(this.document.root, (_key, value: unknown) =>
      this.document.isNode(value) ? this.rewritten(value, reading) : value,
    );
    ajv.addSchema(JSON.parse(text) as Schema, ROOT_KEY);
    return { reading, ajv, validate: ajv.getSchema(ROOT_KEY) as ValidateFunction };
  }

  private rewritten(node: Keywords, reading: Reading): Keywords {
    const copy = { ...node };
    reading.rewrite?.(copy);
    if (this.document.targetsOf(node).length > 0) copy[STEP] = true;
    return copy;
  }

  private step(): boolean {
    this.stepsTaken++;
    this.steps.spend();
    return true;
  }

  /** What ajv uses in place of a RegExp. It tells patterns apart by `toString`. */
  private guarded(source: string): { test(text: string): boolean; toString(): string } {
    const pattern = this.pattern(source);
    return {
      test(text) {
        if (pattern.dependsOnEngine(text)) throw new GiveUp(REASONS.pattern);
        return pattern.test(text);
      },
      toString: () => source,
    };
  }
}
