import { expect, test } from 'vitest';
import { readCatalog } from '../../packages/cli/commands/check/catalog-file.js';
import { project, thinAdapter } from './support.js';

const a = { name: 'a', inputSchema: { type: 'object' }, _meta: { kept: true } };
const b = { name: 'b', inputSchema: { type: 'object' }, outputSchema: { $ref: 'odd' } };
const read = (content: unknown) => readCatalog(project({ 'ü.json': content }).path('ü.json'));
const reply = (result) => ({ jsonrpc: '2.0', id: 1, result });
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\r\n`).join('\r\n');

test.each([
  ['an array', [a, b]],
  ['a result', { tools: [a, b] }],
  ['a result that ends with null', { tools: [a, b], nextCursor: null }],
  ['an array of pages', [{ tools: [a], nextCursor: '' }, { tools: [b] }]],
  ['an array of responses', [reply({ tools: [a], nextCursor: 'x' }), reply({ tools: [b] })]],
  ['an array of arrays', [[a], [b]]],
  ['JSON Lines of tools', lines(a, b)],
  ['JSON Lines of pages', `\uFEFF${lines({ tools: [a], nextCursor: 'x' }, { tools: [b] })}\r\n`],
  [
    "JSON Lines of a server's whole output",
    lines(
      reply({ capabilities: { tools: {} } }),
      { jsonrpc: '2.0', method: 'notifications/message' },
      reply({ tools: [a, b] }),
    ),
  ],
  [
    'snake_case, as Python dumps it',
    [
      { name: 'a', input_schema: a.inputSchema, output_schema: null, _meta: a._meta },
      { name: 'b', title: null, input_schema: b.inputSchema, output_schema: b.outputSchema },
    ],
  ],
  ['a response', { jsonrpc: '2.0', id: 1, result: { tools: [a, b] } }],
  ['a scenario', { pagewalk: 1, tools: { pages: [{ items: [a, 'made-up'] }, { items: [b] }] } }],
  [
    'a file with a BOM and CRLF',
    `\uFEFF\r\n${JSON.stringify([a, b], null, 1).replaceAll('\n', '\r\n')}`,
  ],
])('reads %s', (_name, content) => {
  expect(read(content)).toEqual([a, b]);
});

test('reads a single tool, which is also one line of JSON Lines', () => {
  expect(read(lines(a))).toEqual([a]);
});

const deep = `[{"name":"a","inputSchema":${'{"not":'.repeat(300)}{}${'}'.repeat(300)}}]`;

test.each([
  ['42', /expected a recorded scenario/],
  [{ name: 'package' }, /no array of tools/],
  [{ id: 1, error: { code: -32601 } }, /error response/],
  [{ tools: [] }, /no whole tool definition/],
  [{ tools: { pages: [{ items: ['a'] }] } }, /no whole tool definition/],
  [{ pagewalk: 1, prompts: { pages: [] } }, /no whole tool definition/],
  [{ tools: { page: [] } }, /tools\.pages: missing/],
  [['a'], /\[0\]: expected a tool definition/],
  [{ result: { tools: [a, {}] } }, /result\.tools\[1\]: the tool has no name/],
  [{ tools: [{ name: 'a', parameters: {} }] }, /tools\[0\]: the tool "a" has no inputSchema/],
  [{ tools: [a], nextCursor: 'more' }, /nextCursor: the list goes on/],
  [{ tools: [a], next_cursor: 'more' }, /next_cursor: the list goes on/],
  [reply({ tools: [a], nextCursor: '' }), /result\.nextCursor: the list goes on/],
  [[{ tools: [a] }, { tools: [b], nextCursor: 'x' }], /\[1\]\.nextCursor: the list goes on/],
  [lines({ tools: [a], nextCursor: 'x' }, { id: 2, error: {} }), /line 3: .*error response/],
  [lines({ tools: [a] }, { tools: [{}] }), /line 3: tools\[0\]: the tool has no name/],
  [`${lines(a)}{"name": b}\n${lines(b)}`, /line 2, column 10: not valid JSON/],
  [`${lines(a)}{"name":`, /line 2, column 9: the JSON ends early/],
  [{ tools: [a, b, a] }, /tools\[2\]: tools\[0\] is named "a" too/],
  [deep, /\[0\]: it is nested deeper/],
])('refuses bad file %#, naming it and the cause', (content, cause) => {
  const message = expect.stringMatching(`ü\\.json: .*${cause.source}`);
  expect(() => read(content)).toThrow(expect.objectContaining({ name: 'UsageError', message }));
});

test('--scenario names the cases that --catalog adds', async () => {
  const here = project({ 'tools.json': [a], 'thin.mjs': thinAdapter() });
  const args = ['check', '--client', 'thin.mjs', '--scenario', 'whole-catalog'];
  const both = [...args, '--scenario', 'whole-catalog-reversed', '--catalog', 'tools.json'];
  expect((await here.pagewalk(...both)).stdout).toContain('2 cases: 2 pass');
  const without = await here.pagewalk(...args);
  expect([without.exitCode, without.stderr]).toEqual([2, expect.stringContaining('--catalog')]);
});
