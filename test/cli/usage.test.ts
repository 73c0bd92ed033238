import { existsSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { STACK_TRACE, TWO_PAGES, project, thinAdapter } from './support.js';

const here = project({
  // It leaves a mark, to show whether a refusal came before the run.
  'adapter.mjs': `import { writeFileSync } from 'node:fs';\nwriteFileSync('loaded', '');\n${thinAdapter()}`,
  'case.json': TWO_PAGES,
  'misspelt.json': { tools: { pages: [{ itms: [] }] } },
  'cut.json': '{\n  "tools": {\n    "pages": [',
  'later.json': { pagewalk: 2 },
  'baseline.json': { pagewalk: 1, findings: [] },
  'folder/file': '',
});

async function expectRefusal(args: string[], message: string | RegExp) {
  const { exitCode, stdout, stderr } = await here.pagewalk(...args);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(existsSync(here.path('loaded'))).toBe(false);
}

describe('check refuses before the run', () => {
  it.each([
    ['--runs 1.5', /--runs.*whole number/],
    ['--seed soon', /--seed.*"random" or a whole number/],
    ['--shard 3/2', /I\/N/],
    ['--shard 1/2 --seed random', /one number/],
    ['--rule nope=off', /The rules are catalog-incomplete/],
    ['--rule catalog-incomplete/empty-cursor=off', /use --baseline/],
    ['--update-baseline', /needs --baseline/],
    ['--baseline none.json', /none.json: no such file; --update-baseline makes it/],
    ['--no-corpus --runs 0', /nothing to run/],
    ['--wire http', /apply to sdk, sdk-v2, registry only/],
    ['--worker w', /only one of/],
    ['--scenario empty-curser', /empty-cursor/],
    ['--scenario none.json', /none.json: no such file/],
    ['--scenario misspelt.json', /misspelt.json: .*tools.pages\[0\].itms: unknown key/],
    ['--scenario cut.json', /cut.json: .*line 3/],
    ['--scenario later.json', /later.json: .*upgrade pagewalk/],
    ['--json folder', /--json folder: it is a folder/],
    ['--html case.json/run.html', /case.json is not a folder/],
    ['--save-to case.json', /cannot save scenarios/],
    ['--json out --junit ./out', /--junit .\/out: --json writes there too/],
    ['--json adapter.mjs', /it is an input/],
    ['--scenario case.json --json folder/../case.json', /it is an input/],
    ['--baseline baseline.json --json baseline.json', /it is an input/],
    ['--baseline baseline.json --update-baseline --json baseline.json', /writes there too/],
  ])('%s', (line, message) =>
    expectRefusal(['check', '--client', 'adapter.mjs', ...line.split(' ')], message),
  );

  it('an output that is a link to an input', async () => {
    symlinkSync(here.path('folder'), here.path('link'), 'junction');
    here.write('folder/case.json', TWO_PAGES);
    const files = ['--scenario', 'folder/case.json', '--json', 'link/case.json'];
    await expectRefusal(['check', '--client', 'adapter.mjs', ...files], /it is an input/);
  });
});

it.each([
  ['check', /name the client/],
  ['check --client missing.ts', /missing.ts: no such file, and no built-in client/],
  ['check --client sdk', /@modelcontextprotocol\/sdk is not installed/],
  ['check --command no-such-program', /no-such-program: it could not start/],
  ['chek', /Did you mean check/],
  ['explain nope', /nope/],
  ['serve case.json --history case.json', /it is an input/],
  ['serve case.json --json -', /stdout is the client's/],
  ['merge case.json', /case.json: /],
  ['merge case.json --json case.json', /it is an input/],
  ['repro case.json', /for a scenario, add --client/],
  ['init', /no package.json here/],
])('pagewalk %s exits 2', (line, message) => expectRefusal(line.split(' '), message));

it('keeps terminal escapes in an argument out of an error', async () => {
  for (const args of [
    ['check', '--client', '\x1b[31m'],
    ['check', '--runs', '\x1b[31m'],
  ]) {
    await expectRefusal(args, /^[^\p{Cc}]*\\u001b\[31m/u);
  }
});

it('has help with examples that name real cases', async () => {
  const { stdout: corpus } = await here.pagewalk('scenarios');
  for (const command of ['check', 'serve', 'scenarios']) {
    const { exitCode, stdout } = await here.pagewalk(command, '--help');
    expect(exitCode).toBe(0);
    expect(stdout).toContain(`Examples:\n  pagewalk ${command}`);
    for (const [, name] of stdout.matchAll(/pagewalk (?:serve|scenarios) (\w\S*)/g)) {
      expect(corpus).toMatch(new RegExp(`^${name} `, 'm'));
    }
  }
});
