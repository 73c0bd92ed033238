// Whatever client 2.6.0 lists and calls with success, the registry does too.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSdk } from '#adapters';
import { REVISIONS, type Scenario, type Wire } from '#model';
import { Registry } from '#registry';
import { fakeServer } from '#server';
import { connectOver, newClient } from '../../packages/adapters/sdk-connection.js';
import { names, outcome, tool } from './harness.js';
import { connectScripted } from './scripted.js';

const SCALE = Number(process.env.PAGEWALK_RUNS ?? 150) / 150;

const key = fc.constantFrom('a', 'b', 'id', 'properties', 'a/b~', 'é', '');
const scalar = fc.constantFrom(null, true, false, 0, 1, -2, 1.5, 4, '', 'a', 'abc', 'A1', '1');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const object = fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });

const SOUND = [
  ...['object', 'array', 'string', 'integer', ['number', 'null']].map((type) => ({ type })),
  { minimum: 1 },
  { multipleOf: 0.5 },
  { maxLength: 2 },
  { pattern: '^a' },
  { minItems: 1 },
  { uniqueItems: true },
  { required: ['a'] },
  { dependencies: { a: ['b'] } },
];
const ODD = [
  { nullable: true },
  { type: 'string', nullable: true },
  { exclusiveMinimum: true },
  ...['(?i)a', '(?P<y>a)', '\\Aa', 'a\\_?', '\\p{L}'].map((pattern) => ({ pattern })),
  { required: true },
  { required: ['a', 'a'] },
  { description: null },
  { examples: 'a' },
  { enum: [] },
  { type: 'str' },
  { minLength: -1 },
  { format: 'int64' },
  { id: 'x' },
  { $ref: '#/$defs/shared' },
  { $ref: '#/missing' },
  { $comment: 1 },
  { anyOf: [] },
  { type: 'string', 'x-mcp-header': 'H' },
  { example: { 'x-mcp-header': 1 } },
  { discriminator: { propertyName: 'a' } },
];
const constant = fc.record(
  { const: value, type: fc.constantFrom('string', 'integer', 'number', 'object') },
  { requiredKeys: ['const'] },
);
const { schema } = fc.letrec<{ schema: object; keyword: object }>((tie) => {
  const under = (keywords: string[], rule: fc.Arbitrary<unknown>) =>
    fc.tuple(fc.constantFrom(...keywords), rule).map(([keyword, one]) => ({ [keyword]: one }));
  const sub = tie('schema');
  return {
    schema: fc.array(tie('keyword'), { maxLength: 2 }).map((parts) => Object.assign({}, ...parts)),
    keyword: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(...[SOUND, SOUND, ODD].map((some) => fc.constantFrom<object>(...some))),
      under(['const', 'default'], value),
      under(['anyOf', 'oneOf'], fc.array(constant, { minLength: 1, maxLength: 4 })),
      under(['enum'], fc.array(value, { minLength: 1, maxLength: 3 })),
      under(
        ['anyOf', 'oneOf', 'allOf', 'prefixItems', 'items'],
        fc.array(sub, { minLength: 1, maxLength: 3 }),
      ),
      under(['not', 'items', 'contains', 'additionalProperties', 'unevaluatedProperties'], sub),
      under(['properties', 'patternProperties'], fc.dictionary(key, sub, { maxKeys: 3 })),
    ),
  };
});
const dialect = fc.constantFrom(
  {},
  {},
  { $schema: 'https://json-schema.org/draft/2019-09/schema' },
  ...['04', '06', '07'].map((draft) => ({
    $schema: `http://json-schema.org/draft-${draft}/schema#`,
  })),
);
const root = fc
  .tuple(dialect, fc.dictionary(key, schema, { maxKeys: 3 }), fc.constantFrom(...SOUND))
  .map(([declared, properties, shared]) => ({
    ...declared,
    type: 'object',
    properties,
    $defs: { shared },
  }));
const name = fc.oneof(
  fc.constantFrom('toString', 'hasOwnProperty', 'a b', 'A', 'a', '工具', 'a.b/c', 'x'.repeat(200)),
  fc.string({ unit: 'grapheme', minLength: 1, maxLength: 4 }),
);
const entry = fc.record({
  definition: fc.record(
    {
      name,
      inputSchema: root,
      outputSchema: root,
      execution: fc.constant({ taskSupport: 'required' }),
    },
    { requiredKeys: ['name', 'inputSchema'] },
  ),
  args: object,
  result: fc.record(
    { structuredContent: object, isError: fc.constantFrom(false, false, true) },
    { requiredKeys: [] },
  ),
});
const anyCase = fc.record({
  entries: fc.uniqueArray(entry, {
    selector: (one) => one.definition.name,
    maxLength: 8,
    size: 'max',
  }),
  breaks: fc.array(fc.record({ size: fc.nat(3), next: fc.constantFrom('', 'c', ' é/+=', '0') }), {
    maxLength: 4,
  }),
  revision: fc.constantFrom(...REVISIONS, '2026-07-28', '2026-07-28'),
  replies: fc.constantFrom('json', 'sse'),
});

/** By the SDK's validator, which it does not use on arguments. Unknown where that cannot tell. */
async function breaksSchema(inputSchema: any, args: unknown) {
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/client/validators/ajv');
  // The SDK's engine refuses a loose pattern and `id`, which the registry reads.
  const text = JSON.stringify(inputSchema)
    .replaceAll('\\\\_', '_')
    .replaceAll('"id":"x"', '"title":"x"');
  return !new AjvJsonSchemaValidator().getValidator(JSON.parse(text))(args).valid;
}

/** Gives the number of calls that both made with success. */
async function compare(scenario: Scenario, calls: [string, any][], wire: Wire) {
  const sdk = await loadSdk('v2');
  const fake = fakeServer(scenario);
  const logger = { warn() {}, debug() {} };
  const client: any = newClient(sdk, scenario.revision === '2026-07-28' ? 'modern' : 'legacy', {
    logger,
  });
  await connectOver(sdk, client, fake, wire);
  const registry = new Registry(client, { onExcluded() {}, graceMs: 0 });
  let both = 0;
  try {
    const { tools = [] } = await client.listTools().catch(() => ({}));
    const listed = await registry.list();
    expect(names(listed).filter((one) => names(tools).includes(one))).toEqual(names(tools));
    for (const [name, args] of calls) {
      const definition = tools.find((one) => one.name === name);
      const theirs =
        definition && (await client.callTool({ name, arguments: args }).catch(() => {}));
      const ours = await registry.call(name, args).catch((error) => error);
      if (!theirs) continue;
      if (ours.reason === 'invalid-arguments') {
        expect(await breaksSchema(definition.inputSchema, args)).toBe(true);
      } else {
        expect(ours).toEqual(theirs);
        both++;
      }
    }
  } finally {
    await registry.close();
    await client.close();
    await fake.close();
  }
  return both;
}

test.each([
  ['memory', 60],
  ['http', 15],
  ['stdio', 3],
] as const)('generated catalogs over %s', async (wire, runs) => {
  let both = 0;
  const property = fc.asyncProperty(anyCase, async (generated) => {
    const { entries, breaks, ...server } = JSON.parse(JSON.stringify(generated));
    const rest = entries.map((one) => one.definition);
    const pages = breaks.map(({ size, next }) => ({ items: rest.splice(0, size), next }));
    const handlers = Object.fromEntries(entries.map((one) => [one.definition.name, one.result]));
    const scenario = { ...server, tools: { pages: [...pages, { items: rest }] }, handlers };
    both += await compare(
      scenario,
      entries.map((one) => [one.definition.name, one.args]),
      wire,
    );
  });
  await fc.assert(property, { seed: 260, numRuns: runs * SCALE });
  expect(both).toBeGreaterThan(runs / 2);
});

/** What the SDK and the registry make of each value as a result under one schema. */
async function verdicts(outputSchema: unknown, values: unknown[]) {
  const { server, client } = await connectScripted([tool('t', outputSchema)], { modern: true });
  const registry = new Registry(client);
  await client.listTools();
  const found: { theirs: boolean; ours: unknown }[] = [];
  for (const structuredContent of values) {
    server.call = () => ({ content: [], structuredContent });
    const theirs = (await outcome(client.callTool({ name: 't' }))) === 'accepted';
    found.push({ theirs, ours: await outcome(registry.call('t')) });
  }
  await registry.close();
  await client.close();
  return found;
}

test('generated schemas judge results as plain ajv does', async () => {
  const seen = new Set();
  const values = fc.array(value, { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(schema, values, async (generated, samples) => {
    const outputSchema = { ...generated, $defs: { shared: SOUND[0] } };
    let fits;
    try {
      const options = { strict: false, validateSchema: false, logger: false } as const;
      fits = new Ajv2020({ ...options, allErrors: true }).compile(outputSchema);
    } catch {
      return;
    }
    const expected = samples.map((sample) => (fits(sample) ? 'accepted' : 'invalid-result'));
    expect((await verdicts(outputSchema, samples)).map(({ ours }) => ours)).toEqual(expected);
    for (const verdict of expected) seen.add(verdict);
  });
  await fc.assert(property, { seed: 260, numRuns: 100 * SCALE });
  expect(seen.size).toBe(2);
});

const data = (path: string) => new URL(`../../../shared/data/${path}`, import.meta.url);
const read = (path: string) => JSON.parse(readFileSync(data(path), 'utf8'));

describe.skipIf(!existsSync(data('')))('published schemas (need ../shared/data)', () => {
  test('a real catalog', async () => {
    const { valuesOf } = await import('#values');
    const { tools } = read('catalogs/github-mcp-server.json');
    const calls = tools.map((one) => [one.name, valuesOf(one.inputSchema).valid]);
    expect(await compare({ tools: { pages: [{ items: tools }] } }, calls, 'memory')).toBe(117);
  });

  test('the registry is right wherever the SDK is, on the JSON Schema Test Suite', async () => {
    const folder = 'json-schema-tests/draft2020-12/';
    const groups = readdirSync(data(folder)).flatMap((file) => read(folder + file));
    const worse: string[] = [];
    let right = 0;
    for (const { schema, tests, description } of groups) {
      if (typeof schema !== 'object') continue;
      const found = await verdicts(
        schema,
        tests.map((one) => one.data),
      );
      for (const [index, { theirs, ours }] of found.entries()) {
        const { valid } = tests[index];
        if ((ours === 'accepted') === valid) right++;
        else if (theirs === valid) worse.push(`${description}: ${tests[index].description}`);
      }
    }
    expect(worse).toEqual([]);
    expect(right).toBeGreaterThan(1100);
  });
});
