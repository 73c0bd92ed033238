import { expect, it } from 'vitest';
import { EMPTY_CURSOR, fixture, idsIn, project, replaysIn } from './support.js';

async function check(command: string, ...more: string[]) {
  const here = project({ 'case.json': EMPTY_CURSOR });
  const plan = ['--scenario', 'case.json', '--json', 'run.json', ...more];
  const { exitCode, stdout, stderr } = await here.pagewalk('check', '--command', command, ...plan);
  return { exitCode, stdout, stderr, here, report: () => here.json('run.json') };
}

const oneShot = (habit: string) => `node "${fixture('one-shot.mjs')}" ${habit}`;

it('passes a client that walks to the end, and says what the wire cannot show', async () => {
  const { exitCode, stdout, report } = await check(oneShot('walks'));
  expect(exitCode).toBe(0);
  expect(report().rules).toMatchObject({
    'catalog-incomplete': 'pass',
    'invalid-output-accepted': 'not-exercised',
  });
  expect(stdout).toContain('The wire does not show');
});

it('fails a client that stops early and exits 0', async () => {
  const { exitCode, stdout, report, here } = await check(oneShot('stops'));
  expect(idsIn(report())).toEqual(['catalog-incomplete/empty-cursor']);
  expect(exitCode).toBe(1);
  expect((await here.paste(replaysIn(stdout)[0]!)).exitCode).toBe(1);
});

it('takes a non-zero exit on a legal list for a refusal, and not for a silent loss', async () => {
  const { report } = await check(oneShot('refuses'));
  expect(idsIn(report())).toEqual(['catalog-refused/empty-cursor']);
  expect(report().rules['catalog-incomplete']).toBe('not-exercised');
});

it('ends a client that hangs', async () => {
  const { report } = await check(oneShot('hangs'), '--timeout-ms', '2000');
  expect(idsIn(report())).toEqual(['client-hung/other']);
});

it.each([
  ['never connects', 'node -e 0'],
  ['always fails', oneShot('always-fails')],
])('gives no verdict on a client that %s', async (_, command) => {
  const { exitCode, stderr } = await check(command);
  expect(stderr).toContain('control case');
  expect(exitCode).toBe(2);
});
