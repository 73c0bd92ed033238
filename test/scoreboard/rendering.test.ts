import { describe, expect, test } from 'vitest';
import { renderScoreboardHtml } from '../../examples/scoreboard/html.js';
import { renderScoreboardMarkdown, withTables } from '../../examples/scoreboard/markdown.js';
import { labelOf, rowsOf, type Column } from '../../examples/scoreboard/matrix.js';
import type { Result } from '../../examples/scoreboard/results.js';
import { RULE_IDS, basisOf, explain, type Finding, type Report } from '../../dist/model/index.js';

const EVICTION = 'invalid-output-accepted/earlier-page';
const DUPLICATE = 'catalog-duplicated/served-twice';
const NEIGHBOUR = 'catalog-refused/broken-neighbour';
const UNCHECKED = 'invalid-input-sent/unchecked';

function finding(id: string, firstCase = 'case 1'): Finding {
  const { rule, severity } = explain(id)!;
  return {
    id,
    rule,
    severity,
    basis: basisOf(id, '2025-11-25'),
    revision: '2025-11-25',
    message: 'It happened.',
    count: 1,
    firstCase: { index: 0, name: firstCase },
    scenario: { tools: { pages: [{ items: ['a'] }] } },
    subject: { list: 'tools' },
    trace: [{ type: 'answer', op: 'list', list: 'tools', fault: true }],
  };
}

function column(key: string, findings: Finding[], more: Partial<Report['rules']> = {}) {
  const rules = Object.fromEntries([
    ...RULE_IDS.map((rule) => [rule, 'pass']),
    ...findings.map(({ rule, severity }) => [rule, severity]),
  ]);
  const report: Report = {
    pagewalk: 2,
    client: { name: `${key} 1.0`, revision: '2025-11-25', wire: 'memory' },
    seed: 1,
    cases: { total: 3, pass: 1, warn: 0, fail: 1, skipped: 1 },
    rules: { ...rules, ...more },
    features: { 'list: tools': 3 },
    notExercised: {},
    findings,
  };
  const seen = { by: 'repro', confirmed: true, output: 'Seen again.' } as const;
  const confirmations = Object.fromEntries(findings.map(({ id }) => [id, seen]));
  return { key, group: 'Group', report, confirmations };
}

const labels = (columns: Column[]) =>
  Object.fromEntries(rowsOf(columns).map(({ id, cells }) => [id, cells.map(labelOf)]));

describe('the matrix', () => {
  test('tells a pass from what was not tested, not seen or not run', () => {
    const columns = [
      column('evicts', [finding(EVICTION)]),
      column('right', []),
      column('no-call', [], { 'invalid-output-accepted': 'not-exercised' }),
      column('lax', [finding('invalid-output-accepted/never-validated')]),
      { key: 'absent', group: 'Group', notRun: 'no Python' },
    ];
    expect(labels(columns)[EVICTION]).toEqual([
      'should ✓',
      'pass',
      'not exercised',
      'not seen',
      'not run',
    ]);
  });

  test('gives no pass for a case that a client never gets', () => {
    const host = column('host', []);
    host.report.features['scripted neighbour'] = 1;
    const columns = [
      column('fails', [finding(NEIGHBOUR, 'broken-neighbour')]),
      host,
      column('single', []),
    ];
    expect(labels(columns)[NEIGHBOUR]).toEqual(['policy ✓', 'pass', 'not exercised']);
  });

  test('gives no pass for a notification that a client cannot hear', () => {
    const id = 'catalog-mixed/ignored-notification';
    const deaf = column('deaf', [], { 'relist-storm': 'not-exercised' });
    const columns = [column('mixes', [finding(id)]), column('right', []), deaf];
    expect(labels(columns)[id]).toEqual(['policy ✓', 'pass', 'not exercised']);
  });

  test('gives the basis of a warning that rests on the specification', () => {
    const id = 'tool-metadata-lost/invalid-header';
    const warning = { ...finding(id), basis: { level: 'must' } } as const;
    expect(labels([column('keeps', [warning])])[id]).toEqual(['warn: must']);
  });

  test('marks only what was confirmed, and puts warnings last', () => {
    const one = column(
      'one',
      [UNCHECKED, DUPLICATE, EVICTION, 'tool-metadata-lost/task'].map((id) => finding(id)),
    );
    const confirmations: Result['confirmations'] = {
      ...one.confirmations,
      [DUPLICATE]: { by: 'repro', confirmed: false, output: '' } as const,
    };
    delete confirmations[EVICTION];
    expect(Object.entries(labels([{ ...one, confirmations }]))).toEqual([
      [DUPLICATE, ['policy unconfirmed']],
      [EVICTION, ['should unconfirmed']],
      ['tool-metadata-lost/task', ['must ✓']],
      [UNCHECKED, ['warn']],
    ]);
  });
});

describe('the page', () => {
  test('links each cell with a finding to a diagram of its own', () => {
    const html = renderScoreboardHtml([
      column('one', [finding(EVICTION), finding(UNCHECKED)]),
      column('two', [finding(EVICTION)]),
    ]);
    const links = [...html.matchAll(/<td><a href="#([^"]+)"/g)].map(([, anchor]) => anchor);
    const panels = html.split('<div class="panel" id="').slice(1);
    expect(new Set(links).size).toBe(3);
    expect(panels.map((panel) => panel.slice(0, panel.indexOf('"')))).toEqual(links);
    for (const panel of panels) expect(panel).toContain('class="diagram"');
  });

  test("keeps a client's text as text", () => {
    const hostile = column('<script>|', [finding(EVICTION)]);
    const confirmations = {
      [EVICTION]: { by: 'repro', confirmed: true, output: '<script>' } as const,
    };
    const columns = [{ ...hostile, confirmations }];
    expect(renderScoreboardHtml(columns)).not.toContain('<script>');
    expect(renderScoreboardMarkdown(columns)).toContain('| Finding | \\<script>\\| 1.0 |');
  });
});

describe('the tables in the docs', () => {
  test('give each group its rows, and say why a client was not run', () => {
    const markdown = renderScoreboardMarkdown([
      column('one', [finding(EVICTION)]),
      { ...column('two', [finding(UNCHECKED)]), group: 'Other' },
      { key: 'absent', group: 'Other', notRun: 'no Python' },
    ]);
    expect(markdown).toContain(
      `| Finding | one 1.0 |\n| --- | --- |\n| \`${EVICTION}\` | **should ✓** |\n\n`,
    );
    expect(markdown).toContain(`| --- | --- | --- |\n| \`${UNCHECKED}\` | warn | not run |\n\n`);
    expect(markdown).toContain('not run: no Python');
  });

  test('replace only what stands between the marks', () => {
    const page = (tables: string) =>
      `a\n<!-- scoreboard: start -->\n\n${tables}\n\n<!-- scoreboard: end -->\nb`;
    expect(withTables(page('old'), 'new')).toBe(page('new'));
    expect(() => withTables('no marks', 'new')).toThrow('needs the marks');
  });
});
