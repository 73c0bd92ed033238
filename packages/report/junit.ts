import { createRequire } from 'node:module';
import { RULES, RULE_IDS, type Finding, type Report, type RuleId } from '#model';
import * as summary from './summary.js';
import { renderFinding, type TerminalOptions } from './terminal.js';
import { safeText } from './text.js';

type Options = Pick<TerminalOptions, 'replay'>;

/** Keys that start with `@_` are attributes. */
interface TestCase {
  '@_name': string;
  failure?: object;
  error?: object;
  skipped?: object;
  'system-out'?: string;
}

function findingCase(finding: Finding, { replay }: Options): TestCase {
  const test = { '@_name': safeText(finding.id) };
  const message = safeText(finding.message);
  const details = renderFinding(finding, { replay });
  switch (summary.statusOf(finding)) {
    case 'fail':
      return {
        ...test,
        failure: { '@_message': message, '@_type': finding.basis.level, '#text': details },
      };
    case 'known':
      return { ...test, skipped: { '@_message': `known: ${message}` }, 'system-out': details };
    case 'warn':
      return { ...test, 'system-out': details };
  }
}

function ruleCases(report: Report, rule: RuleId, options: Options): TestCase[] {
  const findings = report.findings.filter((finding) => finding.rule === rule);
  if (findings.length > 0) return findings.map((finding) => findingCase(finding, options));
  const skipped = (message: string): TestCase[] => [
    { '@_name': rule, skipped: { '@_message': message } },
  ];
  if (report.rules[rule] === 'off') return skipped('off');
  if (report.rules[rule] !== 'not-exercised') return [{ '@_name': rule }];
  return skipped(`not exercised: needs ${RULES[rule].needs}`);
}

/** One test for each finding, for each rule without one, and for each stale baseline entry. */
export function renderJunit(report: Report, options: Options = {}): string {
  const tests: TestCase[] = [
    ...RULE_IDS.flatMap((rule) => ruleCases(report, rule, options)),
    ...(report.stale ?? []).map((id) => ({
      '@_name': `baseline ${safeText(id)}`,
      failure: { '@_message': summary.STALE_ADVICE, '@_type': 'stale' },
    })),
  ];
  if (report.noVerdict)
    tests.push({ '@_name': 'catalog', error: { '@_message': safeText(report.noVerdict) } });
  if (report.interrupted) {
    tests.push({ '@_name': 'run', error: { '@_message': 'The run was stopped before its end.' } });
  }
  const totals = {
    '@_tests': tests.length,
    '@_failures': tests.filter((test) => test.failure).length,
    '@_errors': tests.filter((test) => test.error).length,
  };
  const testsuite = {
    '@_name': summary.runText(report),
    ...totals,
    '@_skipped': tests.filter((test) => test.skipped).length,
    testcase: tests.map((test) => ({ '@_classname': safeText(report.client.name), ...test })),
    'system-out': summary.casesText(report),
  };
  const require = createRequire(import.meta.url);
  const { default: Builder } = require('fast-xml-builder') as typeof import('fast-xml-builder');
  const builder = new Builder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    // It would write the value "true" as a bare attribute, which is not XML.
    suppressBooleanAttributes: false,
  });
  return builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { '@_name': 'pagewalk', ...totals, testsuite },
  });
}
