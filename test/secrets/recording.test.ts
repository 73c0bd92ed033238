import { existsSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { argumentInputs, environmentInputs, headerInputs, urlInputs, type Input } from '#secrets';
import { refuseSecrets } from '../../packages/recorder/secrets.js';
import { GITHUB_TOKEN, KEY, PASSWORD, WORD, base64, withPassword } from './made-up.js';

function env(variables: Record<string, string>) {
  const real = process.env;
  onTestFinished(() => void (process.env = real));
  process.env = variables;
  return environmentInputs();
}
const args = (...words: string[]) => argumentInputs(['node', 'server.js', ...words]);
const header = (name: string, value: string) => headerInputs(new Headers({ [name]: value }));
const url = (text: string) => urlInputs(new URL(text));

/** The message with which a recording of these tools stops, if it does. */
function stop(inputs: Input[], tools: object[], allowed: string[] = []) {
  try {
    return refuseSecrets({ tools: { pages: [{ items: tools as never }] } }, inputs, allowed);
  } catch (error) {
    return (error as Error).message;
  }
}
const saying = (text: string) => [{ name: 'a' }, { name: 'b', description: `Uses ${text} here` }];

test.each<[string, () => Input[], string]>([
  ['arg:3', () => args('--api-key', WORD), WORD],
  ['arg:2', () => args(`--anything=${KEY}`), KEY],
  ['arg:2', () => args(`-p${PASSWORD}`), PASSWORD],
  ['arg:2', () => args('correct-horse-battery'), 'correct-horse-battery'],
  ['arg:3', () => args('-e', 'PIN=4711'), '4711'],
  ['arg:3', () => args('--config', JSON.stringify({ db: { pw: 'a"b c' } })), 'a"b c'],
  ['arg:3', () => args('--header', `Authorization: Basic ${base64('me:otter')}`), 'otter'],
  ['arg:2', () => argumentInputs(['sh', '-c', 'server --token otter --fast']), 'otter'],
  ['env:DATABASE_URL', () => env({ DATABASE_URL: withPassword('pg', PASSWORD, 'db/x') }), PASSWORD],
  ['env:DB_PASS', () => env({ DB_PASS: 'otter' }), 'otter'],
  ['env:PASSWORD_ROOT', () => env({ PASSWORD_ROOT: 'otter' }), 'otter'],
  ['arg:1', () => argumentInputs(['my-server', 'hunter2']), 'hunter2'],
  ['env:DSN', () => env({ DSN: 'Server=db;Pwd=otter;Encrypt=true' }), 'otter'],
  ['env:ANYTHING', () => env({ ANYTHING: WORD }), WORD],
  ['env:ANYTHING', () => env({ ANYTHING: 'hunter2' }), 'hunter2'],
  ['env:ACCOUNT_NAME', () => env({ ACCOUNT_NAME: KEY }), KEY],
  ['env:npm_config__auth', () => env({ npm_config__auth: base64('me:otter') }), 'otter'],
  ['url:path', () => url(`https://a.test/s/${KEY}/mcp`), KEY],
  ['url:host', () => url(`https://${KEY}.a.test/mcp`), KEY.toLowerCase()],
  ['url:query', () => url(`https://a.test/mcp?x=1&k=${encodeURIComponent(PASSWORD)}`), PASSWORD],
  ['header:x-session-id', () => header('X-Session-Id', 'abc12'), 'abc12'],
  ['header:cookie', () => header('Cookie', 'theme=dark; id=otter'), 'otter'],
  ['header:authorization', () => header('Authorization', `Basic ${base64('me:o t')}`), 'o t'],
  ['header:x-tenant', () => header('X-Tenant', `Custom ${KEY}`), KEY],
])('stops on what a server repeats of %s (%#)', (source, given, secret) => {
  const inputs = given();
  const message = stop(inputs, saying(secret));
  expect(message).toContain('tools, page 1, item 2: "b"');
  expect(message).toMatch(new RegExp(`add --allow ${source}$`));
  expect(message).not.toContain(secret);
  expect(stop(inputs, saying(secret), [source])).toBeUndefined();
  expect(stop(inputs, saying('nothing'))).toBeUndefined();
});

test.each([
  encodeURIComponent(PASSWORD),
  encodeURIComponent(encodeURIComponent(PASSWORD)).toLowerCase(),
  PASSWORD.replace('/', '\\/').replace('@', '\\u0040'),
  PASSWORD.replace('/', '&#x2F;'),
  ...['', 'a', 'ab'].map((before) => base64(`${before}${PASSWORD}!`)),
  Buffer.from(PASSWORD).toString('hex'),
  `${KEY.slice(0, 10)}…`,
  KEY.toUpperCase(),
])('stops on an encoded or shortened secret (%#)', (form) => {
  expect(stop(env({ A: PASSWORD, B: KEY }), saying(form))).toContain('--allow env:');
});

test('stops on a credential that the server has from elsewhere', () => {
  expect(stop([], saying(GITHUB_TOKEN))).toMatch(/add --allow server$/);
  expect(stop([], saying(GITHUB_TOKEN), ['server'])).toBeUndefined();
});

test('looks at keys and numbers too, and hides a secret in the name that it shows', () => {
  const inputs = env({ POSTGRES_PASSWORD: 'postgres', PIN: '471108' });
  expect(stop(inputs, [{ name: 'a', properties: { postgres_host: {} } }])).toContain('"a"');
  expect(stop(inputs, [{ name: 'a', enum: [471108] }])).toContain('env:PIN');
  expect(stop(inputs, [{ name: 'postgres_query' }])).toContain('item 1: "…_query"');
});

describe('an ordinary recording', () => {
  const SHELL = {
    HOME: homedir(),
    PWD: process.cwd(),
    USER: 'developer',
    LOGNAME: 'developer',
    LANG: 'en_US.UTF-8',
    TERM: 'xterm-256color',
    PATH: '/usr/local/bin:/usr/bin:/opt/nowhere/bin',
    EDITOR: 'code',
    CI: 'true',
    NODE_ENV: 'production',
    LOG_LEVEL: 'warning',
    AUTH_ENABLED: 'false',
    MAX_TOKENS: '100',
    XDG_SESSION_CLASS: 'user',
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_REPOSITORY: 'octocat/Hello-World',
    GITHUB_WORKFLOW: 'Dependabot',
    GITHUB_SERVER_URL: 'https://github.com',
    npm_lifecycle_event: 'description',
    npm_package_name: 'repository',
    npm_config_user_agent: 'npm/10.8.2 node/v20.19.0 linux x64 workspaces/false',
  };
  const COMMANDS = [
    ['npx', '-y', 'some-server', tmpdir(), '--read-only'],
    ['uvx', 'mcp-server-git', '--toolsets', 'issues,pull_requests,notifications', '--port=8080'],
    ['github-mcp-server', 'stdio'],
  ];
  const ordinary = () => [
    ...env({ ...SHELL, GITHUB_TOKEN, DATABASE_URL: withPassword('postgres', KEY, 'db/comments') }),
    ...COMMANDS.flatMap(argumentInputs),
    ...url('https://api.example.test/v1/mcp?format=json'),
    ...header('Authorization', `Bearer ${KEY}`),
    ...header('Accept-Language', 'en-GB'),
  ];

  test('goes through although the server repeats all that is no secret', () => {
    const repeated = [
      ...Object.values(SHELL),
      ...COMMANDS.flat(),
      'https://api.example.test/v1/mcp?format=json, Bearer, en-GB, postgres://app@db/comments',
    ];
    expect(stop(ordinary(), saying(repeated.join(' ')))).toBeUndefined();
  });

  test('goes through with a word that names the tools', () => {
    expect(stop(args('--for', 'kubernetes'), [{ name: 'kubernetes_get' }])).toBeUndefined();
  });

  const real = '../shared/data/catalogs/github-mcp-server.json';
  test.skipIf(!existsSync(real))('goes through with a real catalog', () => {
    const catalog = JSON.parse(readFileSync(real, 'utf8'));
    expect(stop(ordinary(), catalog.tools ?? catalog)).toBeUndefined();
  });
});
