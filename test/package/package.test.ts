import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT, idsIn, replaysIn } from '../cli/support.js';
import { installPacked, tool } from './installed.js';

const EVICTION = 'invalid-output-accepted/earlier-page';
const STRICT = ['--strict', '--exactOptionalPropertyTypes', '--noUncheckedIndexedAccess'];
const TSC = [
  '--noEmit',
  '--module',
  'nodenext',
  '--target',
  'es2023',
  '--types',
  'node',
  ...STRICT,
];

let user: Awaited<ReturnType<typeof installPacked>>;
beforeAll(async () => {
  user = await installPacked();
});

const pagewalk = (args: string[], cwd = user.cwd) =>
  execa('pagewalk', args, { cwd, preferLocal: true, localDir: user.cwd, reject: false, all: true });

describe('installed from the tarball', () => {
  it("finds the eviction in the user's SDK, the same each time, and replays and reproduces it", async () => {
    const fuzz = ['check', '--client', 'sdk', '--no-corpus', '--runs', '40'];
    const { exitCode, stdout } = await pagewalk([...fuzz, '--json', 'one.json']);
    expect(exitCode).toBe(1);
    expect(idsIn(user.json('one.json'))).toContain(EVICTION);
    expect(user.json('one.json').client.name).toContain('1.30.0');

    await pagewalk([...fuzz, '--json', 'two.json']);
    expect(user.read('two.json')).toBe(user.read('one.json'));

    const line = replaysIn(stdout).find((replay) => replay.includes('accepted.earlier-page'))!;
    expect(line).toMatch(/^npx pagewalk check --client sdk --scenario /);
    const replay = await user.paste(line);
    expect(replay.stdout).toContain(`FAIL ${EVICTION}`);
    expect(replay.exitCode).toBe(1);

    await pagewalk(['repro', 'one.json', EVICTION, '-o', 'repro.mjs']);
    expect(user.read('repro.mjs')).not.toMatch(/from 'pagewalk/);
    expect((await user.run('node', ['repro.mjs'])).exitCode).toBe(1);
  });

  it.each([
    ['registry --wire stdio --runs 2', /stdio/],
    ['registry --era modern --wire http --runs 2', /2\.6\.0.*2026-07-28 and 2025-11-25, http/],
  ])('passes --client %s', async (words, client) => {
    const { exitCode, all } = await pagewalk([
      'check',
      '--no-corpus',
      '--client',
      ...words.split(' '),
    ]);
    expect(all).toMatch(client);
    expect(exitCode).toBe(0);
  });

  it('finds the eviction as a library', async () => {
    const script = `
      import { check } from 'pagewalk';
      import { builtInClient } from 'pagewalk/adapters';
      console.log(JSON.stringify(await check(await builtInClient('sdk'), { corpus: false, runs: 40 })));`;
    user.write('library.js', script);
    const report = JSON.parse((await user.run('node', ['library.js'])).stdout);
    expect(idsIn(report)).toContain(EVICTION);
    expect(report.client.name).toContain('1.30.0');
  });

  it("loads an adapter that imports pagewalk in a CommonJS project's TypeScript", async () => {
    user.write('cjs/package.json', {});
    const adapter = `import { builtInClient } from 'pagewalk/adapters';\nexport default builtInClient('sdk', { wire: 'stdio' });`;
    user.write('cjs/adapter.ts', adapter);
    const args = ['check', '--client', 'adapter.ts', '--scenario', 'empty-cursor'];
    const { all } = await pagewalk(args, user.path('cjs'));
    expect(all).toMatch(/1\.30\.0.*stdio/);
  });

  it('has types that compile in a strict consumer against both SDK generations', async () => {
    user.write('consumer.ts', readFileSync(new URL('consumer.ts.txt', import.meta.url), 'utf8'));
    const { exitCode, all } = await tool('tsc', [...TSC, 'consumer.ts'], user.cwd);
    expect({ exitCode, all }).toEqual({ exitCode: 0, all: '' });
  });

  it.each([
    ['publint', ['--strict']],
    ['attw', ['--profile', 'esm-only']],
  ])('passes %s', async (name, options) => {
    const { exitCode, all } = await tool(name, [user.tarball, ...options], ROOT);
    expect(exitCode, all).toBe(0);
  });
});

describe('init writes files that run', () => {
  const V1 = '@modelcontextprotocol/sdk';
  const V2 = '@modelcontextprotocol/client';

  async function init(folder: string, type: string, dependencies: string[]) {
    const devDependencies = Object.fromEntries(
      ['pagewalk', ...dependencies].map((name) => [name, '*']),
    );
    user.write(`${folder}/package.json`, { type, devDependencies });
    const cwd = user.path(folder);
    const { exitCode, stdout } = await pagewalk(['init'], cwd);
    expect(exitCode).toBe(0);
    const [adapter, test] = [...stdout.matchAll(/wrote (.*)/g)].map(([, name]) => name!);
    return { cwd, adapter: adapter!, test: test! };
  }

  it('for SDK v1 and vitest: the test fails on the eviction until the baseline has it', async () => {
    const { cwd, adapter, test } = await init('v1', 'commonjs', [V1, 'vitest', 'typescript']);
    expect([adapter, test]).toEqual(['pagewalk.adapter.mts', 'pagewalk.test.mts']);
    const vitest = () => tool('vitest', ['run', '-t', ' empty-cursor$'], cwd);
    const red = await vitest();
    expect(red.all).toContain(EVICTION);
    expect(red.exitCode).toBe(1);

    const accept = ['--baseline', 'pagewalk.baseline.json', '--update-baseline'];
    await pagewalk(['check', '--client', adapter, '--scenario', 'empty-cursor', ...accept], cwd);
    const green = await vitest();
    expect(green.all).toMatch(/Tests .*1 passed/);
    expect(green.exitCode).toBe(0);
    expect((await tool('tsc', [...TSC, '--skipLibCheck', adapter, test], cwd)).all).toBe('');
  });

  it('for SDK v2', async () => {
    const { cwd, adapter } = await init('v2', 'module', [V2, 'typescript']);
    const { all } = await pagewalk(
      ['check', '--client', adapter, '--scenario', 'empty-cursor'],
      cwd,
    );
    expect(all).toContain('1 case: 1 pass');
    expect((await tool('tsc', [...TSC, '--skipLibCheck', adapter], cwd)).all).toBe('');
  });

  it('for no SDK and node:test', async () => {
    const { cwd, adapter, test } = await init('none', 'module', ['typescript']);
    const { exitCode, stdout } = await execa('node', ['--test', test], { cwd, reject: false });
    expect(stdout).toContain('pass 1');
    expect(exitCode).toBe(0);
    expect((await tool('tsc', [...TSC, adapter], cwd)).all).toBe('');
  });

  it('for Jest, whose test fails when the client does', async () => {
    const { cwd, adapter } = await init('jest', 'commonjs', ['jest']);
    expect((await tool('jest', [], cwd)).all).toMatch(/Tests: +1 passed/);
    const source = user.read(`jest/${adapter}`);
    user.write(
      `jest/${adapter}`,
      source.replace('cursor === undefined) return', '!cursor) return'),
    );
    const red = await tool('jest', [], cwd);
    expect(red.all).toContain('FAIL catalog-incomplete/empty-cursor');
    expect(red.exitCode).toBe(1);
  });

  it('and never overwrites one', async () => {
    user.write('kept/test/pagewalk.adapter.js', 'mine');
    const { cwd } = await init('kept', 'module', []);
    expect(user.read('kept/test/pagewalk.adapter.js')).toBe('mine');
    expect(user.read('kept/test/pagewalk.test.js')).toContain('pagewalk.adapter.js');
    const again = await pagewalk(['init'], cwd);
    expect(again.stderr).toContain('nothing written');
    expect(again.exitCode).toBe(2);
  });
});
