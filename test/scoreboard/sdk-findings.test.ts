import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { confirm } from '../../examples/scoreboard/confirm.js';
import { contenderOf } from '../../examples/scoreboard/contenders.js';
import { labelOf, rowsOf } from '../../examples/scoreboard/matrix.js';
import { runCheck, runConfirmations, storedResult } from '../../examples/scoreboard/results.js';

const out = mkdtempSync(join(tmpdir(), 'score board-'));
afterAll(() => rmSync(out, { recursive: true }));

async function columnOf(key: string, scenario: string) {
  const contender = contenderOf(key);
  const folder = join(out, key);
  await runCheck(contender, folder, ['--scenario', scenario]);
  await runConfirmations(contender, folder);
  return { key, group: contender.group, ...storedResult(folder)! };
}

test.each([
  ['invalid-output-accepted/earlier-page', 'two-pages', 'sdk-1.30', 'sdk 1.30.0', 'registry'],
  [
    'catalog-incomplete/repeated-cursor',
    'constant-cursor',
    'client-2.0',
    'sdk-v2 2.0.0',
    'client-latest',
  ],
])('%s shows on %s in %s, and is confirmed', async (id, scenario, key, name, rightKey) => {
  const columns = [await columnOf(key, scenario), await columnOf(rightKey, scenario)] as const;

  expect(columns[0].report.client.name).toBe(name);
  const row = rowsOf([...columns]).find((candidate) => candidate.id === id);
  expect(row?.cells.map(labelOf)).toEqual(['should ✓', 'pass']);
});

test('a finding is not confirmed on a client that lacks the fault', async () => {
  const { report } = await columnOf('sdk-1.30', 'two-pages');
  const client = { ...report.client, name: 'registry' };
  const confirmation = await confirm(contenderOf('registry'), report.findings[0]!, client, out);
  expect(confirmation).toMatchObject({
    by: 'repro',
    confirmed: false,
    output: expect.stringMatching(/did not show/),
  });
});
