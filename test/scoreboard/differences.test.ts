import { readFileSync } from 'node:fs';
import { check } from 'pagewalk';
import { expect, test } from 'vitest';
import { contenderOf } from '../../examples/scoreboard/contenders.js';

const page = readFileSync(new URL('../../docs/scoreboard.md', import.meta.url), 'utf8');

/** The rows of the first table under a heading: a scenario, and what two clients do with it. */
function claimsUnder(heading: string, keys: string[]) {
  const [table = ''] = page.split(`### ${heading}\n`)[1]!.match(/^(\|.*\n)+/m)!;
  const rows = table.trim().split('\n').slice(2);
  return rows.flatMap((row) => {
    const [, , scenario = '', ...cells] = row.split('|').map((cell) => cell.trim());
    return keys.map((key, index) => ({
      key,
      scenario: scenario.replaceAll('`', ''),
      claim: cells[index]!.split(': ').at(-1)!.replaceAll('`', ''),
    }));
  });
}

test.each([
  ...claimsUnder('Client 2.0.0 and 2.6.0', ['client-2.0-modern', 'client-latest-modern']),
  ...claimsUnder('SDK 1.x and client 2.x', ['sdk-1.30', 'client-latest']),
])('as the docs say, $scenario on $key: $claim', async ({ key, scenario, claim }) => {
  const { findings, cases } = await check(await contenderOf(key).load(), { scenarios: [scenario] });
  const ids = findings.map(({ id }) => id);
  expect(cases.skipped).toBe(0);
  expect(ids.length > 0 ? ids : ['legal']).toContain(claim);
});
