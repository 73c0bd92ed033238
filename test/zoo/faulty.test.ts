import { describe, expect, test } from 'vitest';
import { check } from '#kit';
import { RULE_IDS } from '#model';
import { renderRepro } from '#repro';
import { play } from '../repro/play.js';
import { zooClient } from '../report/zoo-client.js';
import { FIELD_KINDS, faultyClients } from './index.js';
import { problemIds } from './problems.js';

describe.concurrent(
  'a client with one bug is one problem under its id, and fails its reproduction',
  () => {
    for (const { name, id, shownBy, route, create } of faultyClients) {
      const options = {
        scenarios: [shownBy],
        runs: route?.wire ? 0 : 15,
        settleMs: 100,
        timeoutMs: route?.wire ? 4000 : 500,
      };
      // On a busy machine a pipe can join the two parts of a frame again, and then the bug is not hit.
      const retry = shownBy === 'split-frames' && route?.wire === 'stdio' ? 10 : 0;

      test(`${name}: ${id}`, { retry }, async ({ expect }) => {
        const { findings, client } = await check(create(), options);
        expect(problemIds(findings, id)).toEqual([id]);

        const code = renderRepro(
          findings.find((finding) => finding.id === id)!,
          client,
        );
        const right = create().neighbours ? ['renaming-host'] : ['thin', 'debouncing'];
        const clients = [create(), ...right.map((one) => zooClient(one, route))];
        const hangMs = route?.wire ? 10_000 : 3000;
        const [faulty, ...others] = await Promise.all(
          clients.map((one) => play(code, one, hangMs)),
        );
        expect(faulty).toMatch(/^exit 1: FAULT: /);
        for (const verdict of others) expect(verdict).toMatch(/^exit 0: /);
      });
    }
  },
);

test('the zoo covers every rule that can be seen from inside the process', () => {
  const covered = new Set(faultyClients.map(({ id }) => id.split('/')[0]));
  expect(RULE_IDS.filter((rule) => !covered.has(rule))).toEqual(['client-crashed']);
});

test('the zoo covers every kind of fault from the field', () => {
  const covered = new Set(faultyClients.map(({ field }) => field));
  expect(FIELD_KINDS.filter((kind) => !covered.has(kind))).toEqual([]);
});
