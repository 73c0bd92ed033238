import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { RULE_IDS, basisOf, paged, type Finding, type Report, type RuleId } from '#model';

/** A scratch folder with an awkward name, removed after the test file. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'pagewalk é '));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const write = (name: string, content: string | Uint8Array) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, write };
}

const names = (...first: string[]) => ({ first, total: first.length });

export function finding(id = 'invalid-output-accepted/earlier-page', more = {}): Finding {
  const page = { type: 'page', server: 0, list: 'tools' } as const;
  const call = { type: 'call', server: 0, probe: 'wrong-type', result: 'invalid' } as const;
  return {
    id,
    rule: id.split('/')[0] as RuleId,
    severity: 'fail',
    basis: basisOf(id, '2025-11-25'),
    revision: '2025-11-25',
    message: 'tool_1 broke its outputSchema and the client accepted the result.',
    count: 3,
    firstCase: { index: 4, name: 'two-pages' },
    scenario: { tools: paged(2) },
    subject: { list: 'tools' },
    trace: [
      { ...page, page: 1, items: names('tool_1'), next: 'p2' },
      { ...page, cursor: 'p2', page: 2, items: names('tool_2') },
      { type: 'answer', op: 'list', list: 'tools', items: names('tool_1', 'tool_2') },
      { ...call, tool: 'tool_1', arrived: true, accepted: true, fault: true },
      { ...call, tool: 'tool_2', arrived: true, accepted: false, error: 'no match' },
    ],
    ...more,
  };
}

export function report(findings: Finding[] = [], more: Partial<Report> = {}): Report {
  const statusOf = (rule: RuleId) => findings.find((one) => one.rule === rule)?.severity ?? 'pass';
  return {
    pagewalk: 2,
    client: { name: 'sdk 1.30.0', revision: '2025-11-25', wire: 'memory' },
    seed: 1,
    cases: { total: 10, pass: 6, warn: 0, fail: 3, skipped: 1 },
    features: { 'several-pages': 7 },
    notExercised: {},
    findings,
    ...more,
    rules: {
      ...Object.fromEntries(RULE_IDS.map((rule) => [rule, statusOf(rule)])),
      ...more.rules,
    } as Report['rules'],
  };
}

/** Rule statuses for `report`, which fills in the rest. */
export const rules = (some: Partial<Report['rules']>) => some as Report['rules'];

export const TRICKY_PIECES = [
  ['<script>alert(1)</script>', '<img src=x>', '</title>', '</pre>', ']]>', '<!--', '&amp;'],
  ['"', "'", '`', '\\', '${1}', '$(echo)', '$&', '*/', '%PATH%', '!', ';', '*', '~', 'true'],
  ['\x1b[31m', '\x1b]8;;x\x07', '\x9b', '\x7f', '\0', '\r', '\n', '\t', ' ', '\u2028'],
  ['\u202e', '\u2066', '\ufeff', '\uffff', '\ud800', '\udc00', 'é', '😀', '__proto__'],
].flat();

export const trickyText = fc
  .array(fc.oneof(fc.constantFrom(...TRICKY_PIECES), fc.string({ unit: 'binary', maxLength: 2 })), {
    maxLength: 5,
  })
  .map((pieces) => pieces.join(''));

/** A report with every kind of trace line, and `text` wherever a client or a server has a say. */
export function reportAround(text: string): Report {
  const [server, list, items] = [0, 'tools', names(text)] as const;
  const trace: Finding['trace'] = [
    { type: 'page', server, list, cursor: text, page: 1, items, next: { [text]: text } },
    { type: 'page', server: 1, list: 'prompts', cursor: text, failure: text },
    { type: 'change', server, list, items },
    { type: 'notification', server, list, count: 2 },
    { type: 'answer', op: 'list', list, items },
    { type: 'answer', op: 'refresh', list, error: text },
    { type: 'note', text },
    ...[true, false].map((arrived) => ({
      ...({ type: 'call', server, probe: 'valid', result: 'valid', fault: true } as const),
      tool: text,
      arrived,
      accepted: false,
      error: text,
    })),
  ];
  const fields = {
    message: text,
    firstCase: { index: 0, name: text },
    basis: { level: 'must', source: text },
    scenario: { name: text, tools: { pages: [{ items: [text], next: text }, { items: [] }] } },
    trace,
  };
  return report([finding(undefined, fields)], {
    client: { name: text, revision: '2025-11-25', wire: 'memory' },
    features: { [`feature ${text}`]: 1 },
    notExercised: { [`reason ${text}`]: 1 },
  });
}
