import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  LineSplitter,
  parseHello,
  parseLine,
  parseList,
} from '../../packages/adapters/worker-protocol.js';

const SEEDED = { seed: 1, numRuns: 500 };

function endsClearly(parse: () => unknown): void {
  try {
    parse();
  } catch (error) {
    expect((error as Error).name).toBe('UsageError');
    expect((error as Error).message.length).toBeLessThan(1500);
  }
}

test('lines come out the same wherever the bytes are cut', () => {
  const line = fc.string({ unit: 'grapheme' }).map((text) => text.replaceAll('\n', ''));
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const splitter = new LineSplitter();
      const seen: string[] = [];
      for (let at = 0; at < bytes.length; at += size) {
        seen.push(...splitter.push(bytes.subarray(at, at + size)));
      }
      expect(seen).toEqual(lines);
    }),
    SEEDED,
  );
});

test('a line past the limit is refused before it ends', () => {
  const splitter = new LineSplitter(4);
  expect([...splitter.push(Buffer.from('1234\n1234'))]).toEqual(['1234']);
  expect(() => [...splitter.push(Buffer.from('5'))]).toThrow('more than 4 bytes');
});

test('any answer is read back, also with a byte-order mark and CRLF', () => {
  fc.assert(
    fc.property(fc.nat(), fc.jsonValue(), (id, value) => {
      const text = JSON.stringify({ id, value });
      expect(parseLine(`\uFEFF${text}\r`, id)).toEqual({
        type: 'answer',
        value: JSON.parse(text).value,
      });
    }),
    SEEDED,
  );
});

test('any line is an answer, a log or a clear error', () => {
  const nearMiss = fc
    .tuple(
      fc.record(
        { id: fc.constantFrom(1, 2, '1'), value: fc.jsonValue(), error: fc.jsonValue() },
        { requiredKeys: [] },
      ),
      fc.nat(60),
      fc.string(),
    )
    .map(([message, cut, insert]) => {
      const text = JSON.stringify(message);
      return text.slice(0, cut) + insert + text.slice(cut);
    });
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json(), nearMiss), (line) => {
      endsClearly(() => parseLine(line, 1));
    }),
    SEEDED,
  );
});

test('any value is a list, a greeting or a clear error', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      endsClearly(() => parseList(value));
      endsClearly(() => parseHello(value));
    }),
    SEEDED,
  );
});

test.each([
  '',
  'starting',
  '42',
  '{"level":"info"}',
  '{"id":7,"level":"info"}',
  '{"id":1,"op":"hello"}',
  "{'id': 1, 'op': 'hello'}",
  '{"jsonrpc":"2.0","id":1,"result":{}}',
])('%j is a log', (line) => {
  expect(parseLine(line, 1)).toEqual({ type: 'log', holdsAnswer: false });
});

test('null stands for an absent field', () => {
  expect(parseLine('{"id":1,"value":[],"error":null}', 1)).toEqual({ type: 'answer', value: [] });
  expect(parseList([{ name: 'a', outputSchema: null }])).toStrictEqual([{ name: 'a' }]);
  expect(parseList({ entries: [], incomplete: true })).toEqual({ entries: [], incomplete: true });
  expect(parseHello({ name: 'a', lists: null })).toMatchObject({ lists: ['tools'], ops: [] });
});

test('a misspelt greeting names the place', () => {
  expect(() => parseHello({ name: 'a', ops: ['calls'] })).toThrow('value.ops.0');
});
