import { BoundedCache, jsonCopy, marked, type ItemScript, type JsonObject } from '#model';

/** Sets the kit's own definitions apart from a user's, which shrinking must not replace. */
export const MADE_UP = 'Made up by pagewalk.';

export const nameOf = (item: ItemScript): string =>
  typeof item === 'string' ? item : String(item.name);

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const DRAFT_2020_12 = 'https://json-schema.org/draft/2020-12/schema';
const SHARED_ID = 'urn:pagewalk:result';

function closed(properties: JsonObject, extra: JsonObject = {}): JsonObject {
  return {
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
    ...extra,
  };
}

const integer = { type: 'integer' };
const string = { type: 'string' };
const output = (value: JsonObject, extra?: JsonObject): JsonObject => ({
  outputSchema: closed({ value }, extra),
});
const headed = (type: string): JsonObject => ({
  inputSchema: closed({ region: { type, 'x-mcp-header': 'Region' } }),
  ...output(integer),
});

/** The fields that make a tool one of a kind. */
const KINDS = {
  integer: output(integer),
  string: output(string),
  narrow: output({ type: 'integer', minimum: 100 }),
  wide: output({ anyOf: [integer, string, { type: 'boolean' }] }),
  schemaless: {},
  nested: output({ type: 'array', minItems: 1, items: closed({ id: integer, label: string }) }),
  optional: {
    outputSchema: {
      type: 'object',
      properties: { count: integer, note: { type: ['string', 'null'] }, done: { type: 'boolean' } },
      additionalProperties: false,
    },
  },
  reference: output({ $ref: '#/$defs/point' }, { $defs: { point: closed({ x: integer }) } }),
  'shared-id-integer': output(integer, { $id: SHARED_ID }),
  'shared-id-string': output(string, { $id: SHARED_ID }),
  '2020-12': output({ type: 'array', prefixItems: [integer, string], minItems: 2 }),
  tuple: output({ type: 'array', prefixItems: [integer], items: false }),
  'declared-2020-12': {
    inputSchema: { $schema: DRAFT_2020_12, type: 'object' },
    ...output({ type: 'array', prefixItems: [integer], minItems: 1 }, { $schema: DRAFT_2020_12 }),
  },
  'draft-07': output(
    { type: 'array', items: [integer, string], minItems: 2 },
    { $schema: DRAFT_07 },
  ),
  'keyword-names': {
    outputSchema: closed({ title: integer, description: integer, default: integer, type: integer }),
  },
  defaults: output({ type: 'integer', default: 7 }),
  'nested-header': {
    inputSchema: closed({
      place: closed({ region: { type: 'string', 'x-mcp-header': 'Region' } }),
    }),
    ...output(integer),
  },
  uncompilable: output({ $ref: '#/$defs/missing' }),
  'non-object-input': { inputSchema: string },
  'boolean-property': { inputSchema: { type: 'object', properties: { anything: true } } },
  'required-input': { inputSchema: closed({ id: integer }), ...output(integer) },
  'task-only': { execution: { taskSupport: 'required' }, ...output(integer) },
  header: headed('string'),
  'bad-header': headed('number'),
  'array-output': { outputSchema: { type: 'array', items: integer } },
  'scalar-output': { outputSchema: { type: ['integer', 'null'] } },
} satisfies Record<string, JsonObject>;

export type ToolKind = keyof typeof KINDS;

const made = new BoundedCache<JsonObject>(1000);

export function tool(name: string, kind: ToolKind): JsonObject {
  const make = (): JsonObject =>
    marked({ name, description: MADE_UP, inputSchema: { type: 'object' }, ...KINDS[kind] });
  // A copy, since a user's own property may change the scenario that it is given.
  return jsonCopy(made.get(`${kind} ${name}`, make)) as JsonObject;
}
