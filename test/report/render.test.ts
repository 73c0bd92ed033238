import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { RULE_IDS, explainRule } from '#model';
import { renderExplanation, renderFinding, renderJunit, renderTerminal } from '#report';
import { finding, report, rules } from './samples.js';

const mixed = report(
  [
    finding('catalog-incomplete/empty-cursor', { known: true }),
    finding(),
    finding('relist-storm/burst', { severity: 'warn' }),
  ],
  {
    rules: rules({ 'partial-exposed': 'not-exercised', 'client-hung': 'off' }),
    notExercised: { 'the schema has no invalid value': 2 },
    stale: ['cursor-altered/trimmed'],
  },
);

describe('terminal', () => {
  test('a finding says what happened, where, why, and how to fix and replay it', () => {
    const replay = () => ['pagewalk', 'check', '--scenario', 'saved.json'];
    expect(renderFinding(finding(), { replay })).toMatchInlineSnapshot(`
      "FAIL invalid-output-accepted/earlier-page (should; 2025-11-25 server/tools)
        tool_1 broke its outputSchema and the client accepted the result.
        Only tools of the last page are validated: each page seems to replace the validators before it.
          page 1  no cursor  -> tool_1  next "p2"
          page 2  "p2"       -> tool_2  end
          list()  gave tool_1, tool_2
        > call()  tool_1     -> invalid result (wrong type) ACCEPTED
          call()  tool_2     -> invalid result (wrong type) rejected
        Fix: Build the list and its validators from one whole walk, and swap them together.
        Seen in 3 cases (first: two-pages)
        Replay: pagewalk check --scenario saved.json"
    `);
  });

  test('calls that end like the faulty one are left out', () => {
    const { trace } = finding();
    const { fault: _fault, ...twin } = trace[3]!;
    const repeated = [...trace.slice(0, 3), twin, trace[3], twin, trace[4], trace[4]];
    expect(renderFinding(finding(undefined, { trace: repeated }))).toBe(renderFinding(finding()));
  });

  test('without a replay command it prints the scenario', () => {
    expect(renderFinding(finding())).toContain(`Scenario: ${JSON.stringify(finding().scenario)}`);
  });

  test('the summary has known and stale entries, and what was not exercised', () => {
    const text = renderTerminal(mixed);
    expect(text).toMatch(/^KNOWN catalog-incomplete\/empty-cursor .*\n\nWARN relist-storm/);
    expect(text.slice(text.indexOf('STALE'))).toMatchInlineSnapshot(`
      "STALE cursor-altered/trimmed
        Its scenario no longer shows this finding. Update the baseline to drop the entry.

      Rules not exercised:
        partial-exposed  needs \`peek\` in the adapter
      Left untested:
        the schema has no invalid value (2 cases)
      Rules off: client-hung

      sdk 1.30.0 (2025-11-25, memory), seed 1
      10 cases: 6 pass, 0 warn, 3 fail, 1 skipped
      FAILED: 1 failing finding, 1 warning, 1 known finding, 1 stale baseline entry
      "
    `);
  });

  test.each([
    [report(), 'PASSED: no findings'],
    [report([], { interrupted: true }), 'INTERRUPTED: no findings before the run was stopped'],
    [report([], { cases: { total: 2, pass: 0, warn: 0, fail: 0, skipped: 2 } }), 'NOTHING JUDGED'],
  ])('only a finished run that judged something passes: %#', (run, verdict) => {
    expect(renderTerminal(run)).toContain(`\n${verdict}`);
  });

  test('colour adds nothing but colour', () => {
    const coloured = renderTerminal(mixed, { colour: true });
    expect(coloured).toContain('\x1b[31m');
    expect(stripVTControlCharacters(coloured)).toBe(renderTerminal(mixed));
  });
});

describe('JUnit', () => {
  const parse = (xml: string) =>
    new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml).testsuites;

  test('fails for new and stale findings, and skips what was not judged', () => {
    const { testsuite } = parse(renderJunit(mixed));
    const having = (key: string) =>
      testsuite.testcase.filter((one) => one[key]).map((one) => one.name);
    expect(having('failure')).toEqual([finding().id, 'baseline cursor-altered/trimmed']);
    expect(having('skipped')).toEqual([mixed.findings[0]!.id, 'partial-exposed', 'client-hung']);
    expect(testsuite).toMatchObject({ tests: '21', failures: '2', skipped: '3', errors: '0' });
    const { failure } = testsuite.testcase.find((one) => one.failure);
    expect(failure['#text']).toBe(renderFinding(finding()));
  });

  test('an interrupted run is an error', () => {
    expect(parse(renderJunit(report([], { interrupted: true }))).errors).toBe('1');
  });
});

describe('explanations', () => {
  test('a rule lists each of its findings', () => {
    for (const rule of RULE_IDS) {
      for (const { id, fix } of explainRule(rule)) {
        expect(renderExplanation(rule)).toContain(id);
        expect(renderExplanation(id)).toContain(fix);
      }
    }
  });

  test('a basis says from which revision it holds', () => {
    expect(renderExplanation('catalog-incomplete/empty-cursor')).toMatch(
      /Basis: must \(\S+, from 2026-07-28\), else should \(\S+\)\n/,
    );
    expect(renderExplanation(finding().id)).toContain('from 2025-06-18), else policy');
  });

  test('an unknown id gets the choices', () => {
    expect(() => renderExplanation('constructor')).toThrow('catalog-incomplete');
    expect(() => renderExplanation('relist-storm/x')).toThrow('relist-storm/burst');
  });

  test('docs/rules.md is current', () => {
    const script = ['--import', 'tsx', 'scripts/write-rule-reference.ts', '--check'];
    const { status, stderr } = spawnSync(process.execPath, script, { encoding: 'utf8' });
    expect(status, stderr).toBe(0);
  });
});
