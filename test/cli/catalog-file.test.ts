import { expect, test } from 'vitest';
import { readCatalog } from '../../packages/cli/catalog-file.js';
import { project } from './support.js';

const a = { name: 'a', inputSchema: { type: 'object' }, _meta: { kept: true } };
const b = { name: 'b', inputSchema: { type: 'object' }, outputSchema: { $ref: 'odd' } };
const read = (content: unknown) => readCatalog(project({ 'ü.json': content }).path('ü.json'));

test.each([
  ['an array', [a, b]],
  ['a result', { tools: [a, b], nextCursor: 'more' }],
  ['a response', { jsonrpc: '2.0', id: 1, result: { tools: [a, b] } }],
  ['a scenario', { pagewalk: 1, tools: { pages: [{ items: [a, 'made-up'] }, { items: [b] }] } }],
  [
    'a file with a BOM and CRLF',
    `\uFEFF\r\n${JSON.stringify([a, b], null, 1).replaceAll('\n', '\r\n')}`,
  ],
])('reads %s', (_name, content) => {
  expect(read(content)).toEqual([a, b]);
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
  [{ tools: [{ name: 'a', input_schema: {} }] }, /tools\[0\]: the tool "a" has no inputSchema/],
  [{ tools: [a, b, a] }, /tools\[2\]: tools\[0\] is named "a" too/],
  [deep, /\[0\]: it is nested deeper/],
])('refuses bad file %#, naming it and the cause', (content, cause) => {
  const message = expect.stringMatching(`ü\\.json: .*${cause.source}`);
  expect(() => read(content)).toThrow(expect.objectContaining({ name: 'UsageError', message }));
});
