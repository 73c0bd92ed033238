import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { XMLValidator } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import {
  quoteCommand,
  readReport,
  renderHtml,
  renderJson,
  renderJunit,
  renderTerminal,
  safeText,
  slugOf,
} from '#report';
import { TRICKY_PIECES, reportAround, scratch, trickyText } from './samples.js';

const { write } = scratch();
const forAnyText = (check: (text: string) => void) =>
  fc.assert(fc.property(trickyText, check), {
    seed: 1,
    numRuns: 300,
    examples: TRICKY_PIECES.map((piece): [string] => [piece]),
  });

function expectPrintable(output: string) {
  // oxlint-disable-next-line no-control-regex -- they are what must not appear
  expect(output).not.toMatch(/[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\uffff]/);
  expect(Buffer.from(output).toString()).toBe(output);
}

/** The tags and attribute names of a document, without its text. */
const skeleton = (markup: string) =>
  markup.match(/<[^>]*>/g)!.map((tag) => tag.replace(/"[^"]*"/g, ''));
const plain = reportAround('plain');

test('in a terminal, text adds no control and no line', () => {
  const lines = renderTerminal(plain).split('\n').length;
  forAnyText((text) => {
    for (const options of [{}, { replay: () => ['pagewalk', text] }]) {
      const output = renderTerminal(reportAround(text), options);
      expectPrintable(output);
      expect(output.split('\n')).toHaveLength(lines);
    }
  });
});

test.each([
  ['HTML', renderHtml],
  ['XML', renderJunit],
])('in %s, text adds no markup', (format, render) => {
  forAnyText((text) => {
    const output = render(reportAround(text));
    expectPrintable(output);
    expect(skeleton(output)).toEqual(skeleton(render(plain)));
    if (format === 'XML') expect(XMLValidator.validate(output)).toBe(true);
  });
});

test('in JSON, text is visible and reads back unchanged', () => {
  forAnyText((text) => {
    const json = renderJson(reportAround(text));
    expectPrintable(json);
    expect(readReport(write('report.json', json))).toEqual(reportAround(text));
  });
});

test('in a file name, text names no other folder', () => {
  forAnyText((text) => {
    expect(slugOf(`rule/${text}`)).toMatch(/^rule\.[\w.-]*$/);
  });
});

test('ordinary text is left alone', () => {
  expect(safeText('naïve 工具 😀 "x" <y>')).toBe('naïve 工具 😀 "x" <y>');
  expect(safeText('a\x1b[0m\u202e\ud800')).toBe('a\\u001b[0m\\u202e\\ud800');
});

describe('commands', () => {
  const hasBash = process.platform !== 'win32' && spawnSync('bash', ['-c', ':']).status === 0;

  test.skipIf(!hasBash)('bash reads every word back unchanged', () => {
    // No process can be given a NUL or a lone surrogate.
    const words = [
      ...TRICKY_PIECES,
      '',
      '=a',
      ...fc.sample(trickyText, { seed: 1, numRuns: 500 }),
    ].map((word) => Buffer.from(word.replaceAll('\0', '')).toString());
    const command = quoteCommand(['printf', '%s\\0', ...words], 'linux');
    const { stdout } = spawnSync('bash', ['-c', command], { encoding: 'utf8' });
    expect(stdout.split('\0').slice(0, -1)).toEqual(words);
  });

  test('on Windows, nothing inside the quotes is left to expand', () => {
    expect(quoteCommand(['pagewalk', '--client', '.\\a.ts', 'C:\\my é\\a&b'], 'win32')).toBe(
      'pagewalk --client .\\a.ts "C:\\my é\\a&b"',
    );
    forAnyText((text) => {
      const quoted = quoteCommand([` ${text}`], 'win32');
      expectPrintable(quoted);
      const inner = /^"(.*)"$/.exec(quoted)![1]!;
      const code = /\$\(\[char\](\d+)\)/g;
      expect(inner.replace(code, '')).not.toMatch(/["$`%!]/);
      expect(inner.replace(code, (_, unit) => String.fromCharCode(unit))).toBe(` ${text}`);
    });
  });
});
