import { describe, expect, it } from 'vitest';
import { STACK_TRACE, TWO_PAGES, project, thinAdapter } from './support.js';

const typed = `const unused: number = 1;\nenum Erased { No }\n${thinAdapter()}`;

function check(name: string, source: string, type = 'module') {
  const here = project({ 'package.json': { type }, 'case.json': TWO_PAGES, [name]: source });
  return here.pagewalk(
    'check',
    '--client',
    name,
    '--scenario',
    'case.json',
    '--timeout-ms',
    '2000',
  );
}

describe.concurrent('an adapter that does not load is exit 2', () => {
  it.each([
    [
      'hangs.mjs',
      'await new Promise(() => setInterval(() => {}, 1000));',
      /hangs.mjs: still loading after 24 s/,
    ],
    ['waits.mjs', 'await new Promise(() => {});', /waits.mjs: .*nothing will settle/],
    ['throws.mjs', '\n\nthrow new Error("no key");', /throws.mjs:3:\d+: .*no key/],
    ['throws.ts', '\ntype A = 1;\nthrow new Error("no key");', /throws.ts:3:\d+: .*no key/],
    ['syntax.ts', '\nconst = 1;', /syntax.ts:2:\d+: .*Expected identifier/],
    ['syntax.mjs', '\nconst = 1;', /syntax.mjs:2\b.*Unexpected token/],
    ['exits.mjs', 'process.exit(0);', /exits.mjs: the process exited with code 0/],
    ['imports.mjs', 'import "not-installed";', /imports.mjs: .*not-installed/],
    ['named.mjs', 'export const adapter = {};', /named.mjs: .*default/],
    ['shape.mjs', 'export default { name: "x" };', /shape.mjs: .*connect/],
    [
      'control.mjs',
      'export default { name: "x", connect() { throw new Error("no wire") } };',
      /control case[^]*no wire/,
    ],
  ])('%s', async (name, source, message) => {
    const { exitCode, stderr } = await check(name, source);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(STACK_TRACE);
    expect(exitCode).toBe(2);
  });
});

describe('an adapter loads from', () => {
  const required = thinAdapter().replace(
    /import \{ thin \} from (.*);/,
    'const { thin } = require(require("node:url").fileURLToPath($1));',
  );
  it.each([
    ['adapter.ts', 'module', typed],
    ['adapter.ts', 'commonjs', typed],
    ['adapter.mts', 'commonjs', `await 0;\n${typed}`],
    ['adapter.js', 'module', thinAdapter()],
    ['adapter.js', 'commonjs', required.replace('export default', 'module.exports =')],
    ['a promise #1%.mjs', 'commonjs', thinAdapter().replace('thin({})', 'Promise.resolve(thin())')],
  ])('%s in a %s project', async (name, type, source) => {
    const { exitCode, stdout, stderr } = await check(name, source, type);
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
    expect(stdout).toContain('1 case: 1 pass');
  });
});
