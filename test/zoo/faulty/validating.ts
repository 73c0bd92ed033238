import type { Options } from 'ajv';
import { isObject } from '#model';
import { Client } from '../client/client.js';
import type { Catalog } from '../client/lister.js';
import { ajvFor, compilerWith, dialectOf, type Validator } from '../client/validators.js';
import type { Message } from '../rpc/channel.js';
import { bug } from './bug.js';

const DRAFT_07 = { $schema: 'http://json-schema.org/draft-07/schema#' };

function validatesWith(instanceFor: Parameters<typeof compilerWith>[0]) {
  const compile = compilerWith(instanceFor);
  return class extends Client {
    protected override outputValidator({ outputSchema }: Message) {
      return outputSchema && compile(outputSchema);
    }
  };
}

const withOptions = (options: Options) => validatesWith((schema) => ajvFor(schema, options));

const ignoring = (...keywords: string[]) =>
  validatesWith((schema) => keywords.reduce((ajv, it) => ajv.removeKeyword(it), ajvFor(schema)));

const skipsWhen = (isExempt: (result: Message) => boolean) =>
  class extends Client {
    protected override checkResult(result: Message, validator: Validator | undefined) {
      if (!isExempt(result)) super.checkResult(result, validator);
    }
  };

const rejectsWhen = (isBad: (result: Message, validator?: Validator) => boolean) =>
  class extends Client {
    protected override checkResult(result: Message, validator: Validator | undefined) {
      if (isBad(result, validator)) throw new Error('bad result');
      super.checkResult(result, validator);
    }
  };

/** The schema with nothing left of each property but its type. */
function topLevelOf(schema: Message): Message {
  const properties = Object.entries<Message>(schema.properties ?? {}).map(([key, property]) => {
    const isContainer = property.type === 'object' || property.type === 'array';
    return [key, isContainer ? { type: property.type } : property];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** The right validator at hand, and the wrong verdict. */
export const validating = [
  bug(
    'never validates',
    {
      id: 'invalid-output-accepted/never-validated',
      shownBy: 'one-item',
      field: 'result validation',
    },
    skipsWhen(() => true),
  ),
  bug(
    'drops output schemas',
    {
      id: 'invalid-output-accepted/never-validated',
      shownBy: 'one-item',
      field: 'metadata dropped',
    },
    class extends Client {
      protected override addItem(catalog: Catalog, item: Message) {
        super.addItem(catalog, { ...item, outputSchema: undefined });
      }
    },
  ),
  bug(
    'coerces types',
    { id: 'invalid-output-accepted/coerced', shownBy: 'one-item' },
    withOptions({ coerceTypes: true }),
  ),
  bug(
    'strips extra fields',
    { id: 'invalid-output-accepted/extra-field', shownBy: 'one-item' },
    withOptions({ removeAdditional: true }),
  ),
  bug(
    'ignores required',
    { id: 'invalid-output-accepted/missing-field', shownBy: 'one-item' },
    ignoring('required'),
  ),
  bug(
    'ignores bounds and patterns',
    { id: 'invalid-output-accepted/constraint', shownBy: 'schema-narrowed' },
    ignoring('minimum', 'maximum', 'minLength', 'maxLength', 'pattern', 'minItems', 'maxItems'),
  ),
  bug(
    'checks the top level only',
    { id: 'invalid-output-accepted/nested', shownBy: 'nested-fault' },
    class extends Client {
      protected override outputValidator({ outputSchema }: Message) {
        return outputSchema && this.compile(topLevelOf(outputSchema));
      }
    },
  ),
  bug(
    'ignores $ref',
    { id: 'invalid-output-accepted/reference', shownBy: 'local-references' },
    ignoring('$ref'),
  ),
  bug(
    'skips a result without structuredContent',
    {
      id: 'invalid-output-accepted/no-structured-content',
      shownBy: 'one-item',
      field: 'result validation',
    },
    skipsWhen(({ structuredContent }) => structuredContent === undefined),
  ),
  bug(
    'skips a result that is no object',
    {
      id: 'invalid-output-accepted/non-object',
      shownBy: 'non-object-output',
      route: { era: 'modern' },
    },
    skipsWhen(({ structuredContent: value }) => value !== undefined && !isObject(value)),
  ),
  bug(
    'reads every schema as draft-07',
    { id: 'invalid-output-accepted/dialect', shownBy: 'dialect-2020-12', field: 'dialect' },
    validatesWith(() => ajvFor(DRAFT_07)),
  ),
  bug(
    'skips draft-07 schemas',
    {
      id: 'invalid-output-accepted/optional-dialect',
      shownBy: 'dialect-draft-07',
      field: 'dialect',
    },
    class extends Client {
      protected override outputValidator(tool: Message) {
        if (dialectOf(tool.outputSchema)?.includes('draft-07')) return undefined;
        return super.outputValidator(tool);
      }
    },
  ),
  bug(
    'skips a schema that does not compile',
    {
      id: 'invalid-output-accepted/uncompilable-schema',
      shownBy: 'uncompilable-schema',
      field: 'one bad schema',
    },
    class extends Client {
      protected override outputValidator(tool: Message) {
        return this.compiles(tool) ? super.outputValidator(tool) : undefined;
      }
    },
  ),
  bug(
    'wants structuredContent from every tool',
    { id: 'valid-output-rejected/no-schema', shownBy: 'item-edited' },
    rejectsWhen(({ isError, structuredContent }) => !isError && structuredContent === undefined),
  ),
  bug(
    'tests structuredContent for truth',
    {
      id: 'valid-output-rejected/odd-value',
      shownBy: 'non-object-output',
      route: { era: 'modern' },
    },
    rejectsWhen((result, validator) => !!validator && !result.isError && !result.structuredContent),
  ),
  bug(
    'tests fields for truth',
    { id: 'valid-output-rejected/odd-value', shownBy: 'one-item' },
    rejectsWhen(({ isError, structuredContent }) => {
      return !isError && Object.values(structuredContent ?? {}).some((field) => !field);
    }),
  ),
  bug(
    'holds errors to the schema',
    {
      id: 'valid-output-rejected/error-result',
      shownBy: 'error-results',
      field: 'result validation',
    },
    rejectsWhen(({ structuredContent: value }, validator) => {
      return value !== undefined && validator?.(value) === false;
    }),
  ),
];
