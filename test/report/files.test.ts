import { readFileSync, readdirSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '#model';
import {
  MAX_FILE_BYTES,
  readBaseline,
  readJsonFile,
  readReport,
  readScenario,
  renderHtml,
  renderJson,
  renderJunit,
  renderTerminal,
  saveScenarios,
  writeTextFile,
} from '#report';
import { finding, report, reportAround, scratch } from './samples.js';

const { folder, write } = scratch();

describe('readJsonFile', () => {
  test('a byte-order mark, CRLF and blank lines change nothing', () => {
    expect(readJsonFile(write('a.json', '\ufeff\r\n{\r\n"é": 1\r\n\r\n}\r\n'))).toEqual({ é: 1 });
  });

  test.each([
    ['', 'the file is empty'],
    ['\ufeff \r\n', 'the file is empty'],
    ['{\n  "a": [1,', 'line 2, column 11: the JSON ends early; is the file cut short?'],
    ['{\n  "a": "hal\n', 'line 2, column 12: the JSON ends early'],
    ['{"a": tru', 'line 1, column 10: the JSON ends early'],
    ['{\r\n  "a": 1,\r\n}', 'line 3, column 1: not valid JSON'],
    ['{\n  "a": [1,\n  ]\n}', 'line 3, column 3: not valid JSON: Unexpected character "]"'],
    ['{\n  "a": \'b\'\n}', 'line 2, column 8: not valid JSON'],
    ['{}\n{}', 'line 2, column 1: not valid JSON'],
    ['undefined', 'line 1, column 1: not valid JSON'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'the file is not UTF-8 text'],
    [Buffer.from('"é"', 'latin1'), 'the file is not UTF-8 text'],
  ])('%j: %s', (content, cause) => {
    const path = write('bad.json', content);
    expect(() => readJsonFile(path)).toThrow(UsageError);
    expect(() => readJsonFile(path)).toThrow(`${path}: ${cause}`);
  });

  test('an error quotes nothing of the file', () => {
    expect(() => readJsonFile(write('env', 'KEY=hunter2'))).toThrow(/^(?!.*hunter2)/s);
  });

  test('a missing file, a folder and a file past the limit each say so', () => {
    expect(() => readJsonFile(join(folder, 'none.json'))).toThrow('none.json: no such file');
    expect(() => readJsonFile(folder)).toThrow('it is a folder');
    const large = write('large.json', '');
    truncateSync(large, MAX_FILE_BYTES + 1);
    expect(() => readJsonFile(large)).toThrow('larger than the limit of 64 MiB');
  });

  test('deep nesting is refused', () => {
    const deep = `{"tools":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect(() => readScenario(write('deep.json', deep))).toThrow('nested deeper than 200');
  });
});

describe('writing', () => {
  test('makes folders, replaces the file and leaves nothing else', () => {
    const path = join(folder, 'new', 'deep', 'out.txt');
    writeTextFile(path, 'one');
    writeTextFile(path, 'two');
    expect(readFileSync(path, 'utf8')).toBe('two');
    expect(readdirSync(join(path, '..'))).toEqual(['out.txt']);
  });

  test('names the cause when it cannot write', () => {
    expect(() => writeTextFile(folder, '')).toThrow(`${folder}: cannot write`);
    expect(() => writeTextFile(join(write('file', ''), 'out'), '')).toThrow('is a file');
  });

  test('a saved scenario is versioned, named by its id, and reads back', () => {
    const { id, scenario } = finding();
    const path = saveScenarios(report([finding()]), join(folder, 'saved')).get(id)!;
    expect(basename(path)).toBe('invalid-output-accepted.earlier-page.json');
    expect(readScenario(path)).toEqual({ pagewalk: 1, ...scenario });
  });
});

describe('reports', () => {
  test('the order of keys and findings does not reach the JSON', () => {
    const reversed = <Value extends object>(value: Value) =>
      Object.fromEntries(Object.entries(value).reverse()) as Value;
    const plain = report([finding('catalog-incomplete/empty-cursor'), finding()], {
      features: { a: 1, b: 2 },
    });
    const shuffled = reversed({
      ...plain,
      client: reversed(plain.client),
      cases: reversed(plain.cases),
      rules: reversed(plain.rules),
      features: reversed(plain.features),
      findings: plain.findings.map(reversed).reverse(),
    });
    expect(renderJson(shuffled)).toBe(renderJson(plain));
    expect(Object.keys(JSON.parse(renderJson(shuffled))).join(' ')).toBe(
      'pagewalk client seed cases rules features notExercised findings',
    );
  });

  test.each([
    [{ pagewalk: 3 }, 'format version 3 is newer'],
    [{ seeds: 1 }, 'seeds: unknown key'],
    [{ findings: [finding('../x')] }, 'findings[0].id: expected the id of a finding'],
    [{ findings: [finding(), finding()] }, 'findings[1]: invalid-output-accepted/earlier-page'],
    [{ findings: [finding(undefined, { scenario: { tool: 1 } })] }, 'scenario: tool: unknown key'],
  ])('a bad report is refused: %#', (change, cause) => {
    const path = write('report.json', JSON.stringify({ ...report(), ...change }));
    expect(() => readReport(path)).toThrow(cause);
  });
});

describe('a damaged file gives a UsageError or a value that can be used', () => {
  const placesIn = (value, path: string[] = []): string[][] =>
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) => [
      [...path, key],
      ...placesIn(inner, [...path, key]),
    ]);

  const damaged = (sound: object) => {
    const text = JSON.stringify(sound);
    const offset = fc.nat(text.length);
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, 1e15, []));
    return fc.oneof(
      offset.map((end) => text.slice(0, end)),
      fc
        .tuple(offset, fc.string())
        .map(([at, noise]) => text.slice(0, at) + noise + text.slice(at + 1)),
      fc.tuple(fc.constantFrom(...placesIn(sound)), value).map(([place, replacement]) => {
        const copy = JSON.parse(text);
        place.slice(0, -1).reduce((at, key) => at[key], copy)[place.at(-1)!] = replacement;
        return JSON.stringify(copy);
      }),
    );
  };

  const renderAll = (path: string) =>
    [renderJson, renderTerminal, renderJunit, renderHtml].map((render) => render(readReport(path)));
  const { id, scenario } = finding();

  test.each([
    ['report', reportAround('text'), renderAll],
    ['baseline', { pagewalk: 1, findings: [{ id, scenario }] }, readBaseline],
  ])('%s', (_name, sound, use) => {
    const outcomes = new Set<string>();
    const property = fc.property(damaged(sound), (text) => {
      const path = write('fuzzed.json', text);
      try {
        use(path);
        outcomes.add('used');
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        expect(error.message).toContain(path);
        outcomes.add('refused');
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
    expect(outcomes).toEqual(new Set(['used', 'refused']));
  });
});
