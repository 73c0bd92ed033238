import type { Ajv, ValidateFunction } from 'ajv';
import type { Json } from '#model';
import { DEFAULT_BASE, type SchemaDocument } from './document.js';
import { FORMAT_SAMPLES } from './formats.js';
import { addFormats, createAjv } from './libraries.js';
import { GiveUp, REASONS } from './limits.js';
import { remembered } from './memo.js';
import type { Pattern } from './patterns.js';
import type { Interpretation } from './interpretations.js';
import type { Keywords, Schema } from './types.js';
import { UNEVALUATED, meetsUnevaluated, type Evaluator } from './unevaluated.js';

/** Keywords added to the compiled copy: one beside each reference, one that names the original. */
const STEP = 'pagewalk:step';
const NODE = 'pagewalk:node';

/** What the validators of one schema share. */
export interface Guards {
  pattern(source: string): Pattern;
  /** Called for each reference that is followed. It gives up when there were too many. */
  step(): void;
}

/**
 * One interpretation of a schema, compiled by ajv. An instance without meta-schemas is cheap. Having one
 * each keeps equal `$id`s apart, and lets the code be collected, which a shared instance never does.
 */
export class Validator implements Evaluator {
  private readonly ajv: Ajv;
  private readonly compiled = new Map<Keywords, ValidateFunction>();

  constructor(
    readonly document: SchemaDocument,
    readonly interpretation: Interpretation,
    private readonly guards: Guards,
  ) {
    // ajv tells patterns apart by `toString`.
    const regExp = (source: string): { test(text: string): boolean; toString(): string } => ({
      test: (text) => this.matches(source, text),
      toString: () => source,
    });
    this.ajv = createAjv(interpretation.dialect, {
      meta: false,
      validateSchema: false,
      validateFormats: interpretation.formats ?? false,
      inlineRefs: false,
      // Stopping at the first error, ajv skips keywords on an empty object or a short array.
      allErrors: true,
      code: { optimize: false, regExp: Object.assign(regExp, { code: 'pattern' }) },
      ...interpretation.options,
    });
    this.addKeywords();
    const text = JSON.stringify(document.root, (_key, value: unknown) =>
      document.isNode(value) ? this.rewritten(value) : value,
    );
    this.ajv.addSchema(JSON.parse(text) as Schema, DEFAULT_BASE);
    this.ajv.getSchema(DEFAULT_BASE);
  }

  /** Gives up where the answer would cost too much or depend on the validator. */
  accepts(schema: Schema, value: Json): boolean {
    if (typeof schema === 'boolean') return schema;
    this.guards.step();
    try {
      const compile = (): ValidateFunction => this.ajv.getSchema(this.document.addressOf(schema))!;
      return remembered(this.compiled, schema, compile)(value);
    } catch {
      // Also a TypeError from the code that ajv writes for some nestings of `patternProperties`.
      throw new GiveUp(REASONS.refused);
    }
  }

  /** The keywords that the last value to be validated against the root broke. */
  get brokenKeywords(): string[] {
    const { errors } = this.compiled.get(this.document.root as Keywords) ?? {};
    return [...new Set(errors?.map(({ keyword }) => keyword))];
  }

  matches(source: string, text: string): boolean {
    const pattern = this.guards.pattern(source);
    if (pattern.dependsOnEngine(text)) throw new GiveUp(REASONS.pattern);
    return pattern.test(text);
  }

  private addKeywords(): void {
    const { ajv, interpretation, document } = this;
    if (interpretation.formats) {
      addFormats(ajv);
      for (const [name, sample] of FORMAT_SAMPLES) {
        if (!ajv.formats[name]) ajv.addFormat(name, (text) => text === sample);
      }
    }
    if (document.hasReferences) {
      const validate = (hasOneTarget: boolean): boolean => {
        // ajv does not follow the dynamic scope as the specification says.
        if (!hasOneTarget) throw new GiveUp(REASONS.reference);
        this.guards.step();
        return true;
      };
      const before = ajv.getKeyword('$dynamicRef') ? '$dynamicRef' : '$ref';
      ajv.addKeyword({ keyword: STEP, before, errors: false, validate });
    }
    for (const keyword of interpretation.exactUnevaluated ? UNEVALUATED : []) {
      const validate = (_schema: unknown, value: Json, copy?: Keywords): boolean =>
        meetsUnevaluated(keyword, document.nodes[copy![NODE] as number]!, value, this);
      ajv.removeKeyword(keyword).addKeyword({ keyword, errors: false, validate });
    }
  }

  private rewritten(node: Keywords): Keywords {
    const { document, interpretation } = this;
    const copy = { ...node };
    interpretation.rewrite?.(copy);
    if (interpretation.untouched) return copy;
    if (document.targetsOf(node).length > 0) copy[STEP] = !document.dependsOnScope(node);
    if (UNEVALUATED.some((keyword) => keyword in node)) copy[NODE] = document.nodes.indexOf(node);
    return copy;
  }
}
