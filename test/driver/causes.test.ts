import { describe, expect, test } from 'vitest';
import { builtInClient, paginator } from '#adapters';
import { corpus, twinsOf } from '#cases';
import { check, failed, problemsOf, renderTerminal } from '#kit';
import { FEATURE_IDS, basisOf, severityOf } from '#model';
import { faultyClients } from '../zoo/index.js';
import { smallClient } from './small-client.js';

const QUIET = { 'invalid-input-sent': 'off', 'unlisted-tool-callable': 'off' } as const;
const CHEAP = corpus()
  .map(({ name }) => name)
  .filter(
    (name) => !/thousand|huge|megabyte|other-lists|endless|cyclic|self-pointing|forever/.test(name),
  );
const run = (client, seed = 1) => check(client, { scenarios: CHEAP, runs: 60, seed, rules: QUIET });
const failing = ({ findings }) =>
  problemsOf(findings).flatMap(({ finding }) => (finding.severity === 'fail' ? finding.id : []));
const withoutEnum = (schema) =>
  JSON.parse(JSON.stringify(schema, (key, value) => (key === 'enum' ? undefined : value)));

describe('one bug is one problem, under any seed', () => {
  test.each([
    ['is right', {}, []],
    [
      'stops silently at 5 pages',
      { stops: ({ pages }) => pages === 5 },
      ['catalog-incomplete/size-limit'],
    ],
    [
      'reads one page from its fourth walk on',
      { stops: ({ walks }) => walks > 3 },
      ['catalog-incomplete/first-page-on-refresh'],
    ],
    ['ignores enum', { schema: withoutEnum }, ['invalid-output-accepted/constraint']],
    ['spreads a malformed page', { spreads: true }, ['catalog-phantom/malformed-page']],
    [
      'shares validators by $id and reads one page',
      { sharesIds: true, stops: () => true },
      ['catalog-incomplete/first-page-only', 'invalid-output-accepted/shared-id'],
    ],
  ])('a client that %s', async (_name, habits: any, expected) => {
    for (const seed of [1, 2])
      expect(failing(await run(smallClient(habits), seed))).toEqual(expected);
  });
});

test.each([3, 10, 45])('an open cap at %i pages only warns', async (cap) => {
  const stops = ({ pages }) => {
    if (pages >= cap) throw new Error('too many pages');
    return false;
  };
  const report = await run(smallClient({ stops }));
  expect([failed(report), report.findings.map(({ id }) => id)]).toEqual([
    false,
    expect.arrayContaining(['catalog-refused/size-limit']),
  ]);
});

test('tools that were saved from an earlier connection are one finding', async () => {
  const saved = new Map();
  const client = {
    name: 'saving',
    async connect(server) {
      const own = await smallClient().connect(server, []);
      const before = new Map(saved);
      const list = async () => {
        const tools = (await own.list('tools')) as any[];
        for (const tool of tools) saved.set(tool.name, tool);
        return [
          ...new Map([...before, ...tools.map((tool) => [tool.name, tool] as const)]).values(),
        ];
      };
      return { ...own, list };
    },
  };
  expect(failing(await run(client))).toEqual(['catalog-phantom/never-served']);
});

test('a finding shows its twin, which passes, and names the keyword', async () => {
  const client = smallClient({ stops: ({ pages }) => pages === 5 });
  const report = await check(client, { scenarios: ['false-looking-cursors'] });
  const [{ experiment, basis }] = report.findings as any;
  expect([experiment.feature, basis.level]).toEqual(['size', 'policy']);
  expect(renderTerminal(report)).toContain('Proof: It passes with at most two pages');
  expect(await check(client, { scenarios: [experiment.twin] })).toMatchObject({
    findings: [],
    cases: { pass: 1 },
  });
  const lax = await check(smallClient({ schema: withoutEnum }), { scenarios: ['one-page'] });
  expect(lax.findings[0]?.message).toContain('broke `enum`');
});

test('every feature can be taken out of some case of the corpus', () => {
  const scenarios = corpus()
    .filter(({ name }) => CHEAP.includes(name) || name.includes('cyclic'))
    .map((named) => named.scenario());
  expect(
    FEATURE_IDS.filter(
      (feature) => !scenarios.some((scenario) => twinsOf(scenario, feature, 'tool_a').length > 0),
    ),
  ).toEqual([]);
});

test("a host's finding leaves out the neighbours that it does not need", async () => {
  const host = faultyClients.find(
    ({ id, create }) => id === 'call-misrouted/wrong-tool' && create().neighbours,
  )!;
  const [finding] = (await check(host.create(), { scenarios: [host.shownBy] })).findings;
  expect(finding?.scenario.neighbours).toBeUndefined();
  expect(finding?.trace.filter((line) => 'server' in line && line.server > 0)).toEqual([]);
});

describe('what was not tested is no pass', () => {
  test('a client is judged in each era that it speaks', async () => {
    const loop = paginator(async (fetchPage) => {
      const first = await fetchPage();
      const isLegacy = !('resultType' in first);
      return first.nextCursor === undefined || isLegacy
        ? first.tools
        : [...first.tools, ...(await fetchPage(first.nextCursor)).tools];
    });
    const report = await check(loop, { scenarios: ['two-pages'] });
    expect(report).toMatchObject({
      client: { revision: '2025-11-25', alsoSpeaks: '2026-07-28' },
      cases: { total: 2, pass: 1, fail: 1 },
      findings: [{ id: 'catalog-incomplete/first-page-only', revision: '2025-11-25' }],
    });
    const modern = await check(await builtInClient('sdk-v2', { era: 'modern' }), {
      scenarios: ['one-item', 'task-only-tool'],
    });
    expect(modern.client).toMatchObject({ revision: '2026-07-28', alsoSpeaks: '2025-11-25' });
    expect(modern.findings).toMatchObject([
      { id: 'tool-metadata-lost/task', revision: '2025-11-25', basis: { level: 'policy' } },
    ]);
  });

  test('a catalog that the client could never list gives no verdict', async () => {
    const run = async (title) =>
      check(await builtInClient('sdk'), {
        scenarios: ['whole-catalog'],
        catalog: [{ name: 'a', title, inputSchema: { type: 'object' } }],
      });
    expect(failed(await run('A'))).toBe(false);
    const report = await run(null);
    expect([failed(report), report.noVerdict]).toEqual([
      true,
      expect.stringContaining('listed no tool'),
    ]);
  });

  test('a watch that ran out judged nothing', async () => {
    expect(await check(smallClient(), { scenarios: ['page-never-answers'] })).toMatchObject({
      cases: { pass: 0, skipped: 1 },
      notExercised: { 'the client was still waiting for an answer when the watch ended': 1 },
    });
  });
});

test.each([
  ['invalid-output-accepted/no-structured-content', 'policy', 'policy'],
  ['catalog-stale/ttl-expired', 'policy', 'should'],
  ['catalog-incomplete/repeated-cursor', 'should', 'must'],
  ['catalog-refused/repeated-cursor', 'should', 'must'],
  ['catalog-refused/undeclared-list', 'must', 'policy'],
  ['invalid-output-accepted/optional-dialect', 'must', 'must'],
  ['catalog-incomplete/same-name', 'policy', 'should'],
])('the basis of %s is %s in 2025-11-25 and %s in 2026-07-28', (id, legacy, modern) => {
  expect([basisOf(id, '2025-11-25').level, basisOf(id, '2026-07-28').level]).toEqual([
    legacy,
    modern,
  ]);
});

test('an emptied list only warns in 2026-07-28, and a task binds a client that knows of tasks', async () => {
  expect(
    (['2025-11-25', '2026-07-28'] as const).map((revision) =>
      severityOf('partial-exposed/cleared', revision),
    ),
  ).toEqual(['fail', 'warn']);
  const { findings } = await check(await builtInClient('sdk'), { scenarios: ['task-only-tool'] });
  expect(findings.find(({ id }) => id === 'tool-metadata-lost/task')?.basis.level).toBe('must');
});

test('a second bug on another tool does not hide a cause', async () => {
  const tool = (name, type) => ({
    name,
    inputSchema: { type: 'object' },
    outputSchema: {
      $id: 'urn:example:one',
      type: 'object',
      properties: { value: { type } },
      required: ['value'],
    },
  });
  const pages = [{ items: ['first'] }, { items: [tool('a', 'integer'), tool('b', 'string')] }];
  const { findings } = await check(await builtInClient('sdk'), {
    scenarios: [{ tools: { pages } }],
  });
  expect(findings.map(({ id }) => id).filter((id) => id.startsWith('invalid-output'))).toEqual([
    'invalid-output-accepted/earlier-page',
    'invalid-output-accepted/shared-id',
  ]);
});
