import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, project } from '../cli/support.js';
import { npmInstall, pack, tool } from './installed.js';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const NODE = Number(process.versions.node.split('.')[0]);

// Each with an SDK that is old or a pre-release, beside which npm must install pagewalk too.
const RELEASES = [
  { vitest: '3.2.7', node: 20, sdk: '@modelcontextprotocol/sdk@1.20.0' },
  { vitest: '4.1.12', node: 20, sdk: '@modelcontextprotocol/sdk@1.23.0-beta.0' },
  { vitest: '5.1.2', node: 22, sdk: '@modelcontextprotocol/client@2.0.0-beta.1' },
];

const MATCHERS = `import { paged } from 'pagewalk';
import { test } from 'pagewalk/vitest';
import { expect } from 'vitest';

test('matchers', async ({ fakeServer }) => {
  const fake = fakeServer({ tools: paged(['a']) });
  expect(fake).toHaveReceivedCursors([]);
  expect(['a']).toBeCatalogOf(fake);
  expect([]).not.toBeCatalogOf(fake);
  await expect(() => {}).not.toValidateToolsOf(fake);
  // @ts-expect-error The types are real.
  void (() => expect(fake).toHaveReceivedCursors('a'));
});
`;

/** Its findings have a long line full of quotes, as a scenario or a client's error may. */
const WORDY_ADAPTER = `import { paginator } from 'pagewalk';
export default paginator(async (fetchPage) => {
  const { tools, nextCursor } = await fetchPage();
  if (nextCursor !== undefined) throw new Error('"a":"b",'.repeat(200));
  return tools;
});
`;

test('the releases below are of every major that the peer range admits', () => {
  const majors = RELEASES.map(({ vitest }) => `^${vitest.split('.')[0]}.0.0`);
  expect(manifest.peerDependencies.vitest).toBe(majors.join(' || '));
});

test.each(['sdk', 'client'])('@modelcontextprotocol/%s is an optional peer', (name) => {
  expect(manifest.peerDependencies).toHaveProperty([`@modelcontextprotocol/${name}`]);
  expect(manifest.peerDependenciesMeta[`@modelcontextprotocol/${name}`].optional).toBe(true);
});

let tarball: string;
beforeAll(async () => {
  tarball = await pack(project().cwd);
});

describe.each(RELEASES)('vitest $vitest beside $sdk', ({ vitest, node, sdk }) => {
  const user = project({
    'package.json': { private: true, type: 'module' },
    'matchers.test.ts': MATCHERS,
  });
  beforeAll(() => npmInstall(user.cwd, [tarball, `vitest@${vitest}`, sdk, '@types/node@22']));

  test("takes the matchers' types", async () => {
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    const { all } = await tool('tsc', [...options, 'matchers.test.ts'], user.cwd);
    // Declarations are checked too, and those of other packages are not ours to answer for.
    const ours = /^(matchers\.test|node_modules\/pagewalk|error)|TS2428/;
    expect(all.split('\n').filter((line) => ours.test(line))).toEqual([]);
  });

  test.skipIf(NODE < node)('runs the matchers, and reports a red test of init', async () => {
    await user.run(process.execPath, ['node_modules/pagewalk/dist/cli/main.js', 'init']);
    user.write('pagewalk.adapter.js', WORDY_ADAPTER);
    const args = ['node_modules/vitest/vitest.mjs', 'run', '-t', 'matchers| two-pages$'];
    const { all, exitCode } = await execa(process.execPath, args, {
      cwd: user.cwd,
      env: { NO_COLOR: '1' },
      reject: false,
      all: true,
      // Only ends a vitest that spins, which no other signal does.
      timeout: 120_000,
      killSignal: 'SIGKILL',
    });
    expect(all).toContain('FAIL catalog-refused');
    expect(all).toMatch(/Tests +1 failed \| 1 passed/);
    expect(exitCode).toBe(1);
  });
});
