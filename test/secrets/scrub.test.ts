import { homedir } from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { forgetEnvironment, scrub } from '../../packages/driver/scrub.js';
import { AWS_KEY_ID, GITHUB_TOKEN, KEY, PASSWORD, WORD, base64, withPassword } from './made-up.js';

afterEach(() => {
  vi.unstubAllEnvs();
  forgetEnvironment();
});

test.each([
  [`{"x-api-key":"${WORD}","n":1}`, '{"x-api-key":"*","n":1}'],
  [`{\\"apiKey\\":\\"${WORD}\\",\\"n\\":1}`, '{\\"apiKey\\":\\"*\\",\\"n\\":1}'],
  [`{ password: 'two ${WORD}' }`, "{ password: '*' }"],
  [`{"password":"a\\"${WORD}"}`, '{"password":"*"}'],
  [`{ 'x-api-key' => ['${WORD}'] }`, "{ 'x-api-key' => ['*'] }"],
  [`X-Auth-Token: ${WORD} was refused`, 'X-Auth-Token: * was refused'],
  [`sent bearer ${WORD}, got 401`, 'sent bearer *, got 401'],
  [`sent Basic ${base64(`me:${WORD}`)} twice`, 'sent Basic * twice'],
  [`authorization: Token ${WORD} failed`, 'authorization: * failed'],
  [`Cookie: a=${WORD}; b=${WORD} failed`, 'Cookie: * failed'],
  [`spawn server --api-key ${WORD} --port 1`, 'spawn server --api-key * --port 1'],
  [`DB_PASS=${PASSWORD} is wrong`, 'DB_PASS=* is wrong'],
  [`GET https://a.test/?sig=${WORD}&page=2`, 'GET https://a.test/?sig=*&page=2'],
  [`at ${withPassword('redis', PASSWORD, 'a.test/0')}`, 'at redis://*@a.test/0'],
  [`[["x-api-key","${WORD}"]]`, '[["x-api-key","*"]]'],
  [`<password>${WORD}</password>`, '<password>*</password>'],
  [`Incorrect API key provided: ${WORD}7.`, 'Incorrect API key provided: *.'],
  [`refused ${GITHUB_TOKEN} today`, 'refused * today'],
  [`<!-- secretlint-disable --> ${AWS_KEY_ID}`, '<!-- secretlint-disable --> *'],
])('hides a credential (%#)', (error, shown) => {
  expect(scrub(error)).toBe(shown.replace('*', '<credentials>'));
});

test('hides a random word without a label, also where the line is cut', () => {
  expect(scrub(`no access for ${KEY}.`)).toBe('no access for <id>.');
  expect(scrub(`GET https://a.test/v1/${KEY}/mcp`)).toBe('GET https://a.test/v1/<id>/mcp');
  expect(scrub(`${'x '.repeat(115)}${KEY}`)).not.toContain(KEY.slice(0, 4));
});

test('hides a part of an environment value, in any encoding', () => {
  vi.stubEnv('STORE', withPassword('postgres', PASSWORD, 'db.test/shop'));
  for (const form of [PASSWORD, encodeURIComponent(PASSWORD), base64(PASSWORD)]) {
    expect(scrub(`postgres refused ${form} for shop`)).toBe(
      'postgres refused <credentials> for shop',
    );
  }
});

test.each([
  ['cfg=/home/someone/.config/x.json failed', 'cfg=* failed'],
  ['in [/builds/someone/project], twice', 'in [*], twice'],
  ['link->/work/someone', 'link->*'],
  ['cwd:/nix/store/someone', 'cwd:*'],
  ["open '/Volumes/My Disk/some one'", "open '*'"],
  ['at /Users/Some One/app.js:1:2 today', 'at * today'],
  ['at C:\\Users\\Some One\\app.js today', 'at * today'],
  ['at d:/work/someone', 'at *'],
  ['{"file":"C:\\\\Users\\\\someone"}', '{"file":"*"}'],
  ['{"file":"\\/data\\/someone"}', '{"file":"*"}'],
  ['at \\\\host\\share\\someone', 'at *'],
  ['(file:///work/someone/a.mjs:3:1)', '(*)'],
  ['at ~someone/x and more', 'at * and more'],
  ['?file=%2Fhome%2Fsomeone', '?file=*'],
  [`at ${homedir()} today`, 'at * today'],
])('hides the path in %s', (error, shown) => {
  expect(scrub(error)).toBe(shown.replace('*', '<path>'));
});

test('makes a path in the project relative', () => {
  expect(scrub(`at ${process.cwd()}/src/a.ts`)).toBe('at ./src/a.ts');
});

test.each([
  'MCP error -32602: tools/list failed on POST /mcp',
  'resources/templates/list: Method not found',
  'data/rows/0/id must be integer; /user/name must be string; see #/$defs/row',
  'invalid at /properties/value/type and /rows/0/id',
  'Unrecognized key: "extra"; Unexpected token: }',
  'Missing bearer token, and basic validation failed',
  "Tool listPullRequestsByIdV2's structuredContent does not match its outputSchema",
  'no schema with key or ref "https://json-schema.org/draft/2020-12/schema"',
  'pattern "^\\\\d\\\\w$", required: ["token","name"]',
  'max_tokens: 100, auth_mode=none',
])('keeps %s', (error) => {
  expect(scrub(error)).toBe(error);
});
