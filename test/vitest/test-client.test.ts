import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { corpus } from '#cases';
import { paged } from '#model';
import { readBaseline } from '#report';
import { scratch } from '../report/samples.js';

const { folder, write } = scratch();
const ID = 'catalog-incomplete/empty-cursor';
const entry = { id: ID, scenario: { tools: paged(2, { cursors: [''] }) } };
const CHOSEN = ' (two-pages|empty-cursor|empty-cursor.other-lists|item-added)$|generated|baseline';

interface Result {
  fullName: string;
  status: string;
  failureMessages: string[];
}

/** Runs one of two shards of the suites, with only some tests chosen by name. */
function runShard(index: number): Result[] {
  const output = join(folder, `shard-${index}.json`);
  const args = [
    ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest/suites/vitest.config.ts'],
    ['-t', CHOSEN, `--shard=${index}/2`, '--reporter=json', `--outputFile=${output}`],
  ].flat();
  spawnSync(process.execPath, args, { env: { ...process.env, BASELINES: folder } });
  const { testResults } = JSON.parse(readFileSync(output, 'utf8'));
  return testResults.flatMap((file) => file.assertionResults);
}

describe('testClient, under -t and --shard', () => {
  let shards: Result[][];
  const resultOf = (name: string) => {
    const result = shards.flat().find(({ fullName }) => fullName === name);
    return `${result?.status} ${result?.failureMessages.join()}`.trim();
  };

  beforeAll(() => {
    write('known.json', JSON.stringify({ pagewalk: 1, findings: [entry] }));
    shards = [runShard(1), runShard(2)];
  });

  test('registers each case of the corpus, in exactly one shard', () => {
    const names = shards.flat().map(({ fullName }) => fullName);
    expect(names).toEqual(expect.arrayContaining(corpus().map(({ name }) => `faulty ${name}`)));
    expect(new Set(names).size).toBe(names.length);
    expect(shards.map((results) => results.length)).not.toContain(0);
  });

  test('fails the cases that show the bug, with the finding as the message', () => {
    expect(resultOf('faulty two-pages')).toBe('passed');
    expect(resultOf('faulty empty-cursor')).toMatch(
      /^failed pagewalk: FAIL catalog-incomplete\/empty-cursor [^]*next ""[^]*Fix: [^]*Scenario: /,
    );
    expect(resultOf('faulty 40 generated cases, seed 1')).toContain(`FAIL ${ID}`);
  });

  test("a failure's stack has a frame of V8's, so that vitest parses no message line as one", () => {
    expect(resultOf('faulty empty-cursor')).toMatch(/\n {4}at .*(:\d+\)?|\(native\))$/);
  });

  test('skips a case that does not apply to the client', () => {
    expect(resultOf('faulty empty-cursor.other-lists')).toBe('skipped');
    expect(resultOf('known empty-cursor.other-lists')).toBe('passed');
  });

  test('a baseline passes a known finding, and fails once it is fixed', () => {
    expect(resultOf('known empty-cursor')).toBe('passed');
    expect(resultOf('known 40 generated cases, seed 2')).toBe('passed');
    expect(resultOf('known the baseline has no stale entry')).toBe('passed');
    expect(resultOf('fixed empty-cursor')).toBe('passed');
    expect(resultOf('fixed the baseline has no stale entry')).toContain(`STALE ${ID}`);
  });

  test('updateBaseline writes what the tests found', () => {
    expect(resultOf('updated empty-cursor')).toBe('passed');
    expect(readBaseline(join(folder, 'updated.json')).map(({ id }) => id)).toEqual([ID]);
  });

  test('under fake timers a client that debounces passes, and one that ignores changes fails', () => {
    expect(resultOf('debouncing item-added')).toBe('passed');
    expect(resultOf('debouncing 20 generated cases, seed 1')).toBe('passed');
    expect(resultOf('deaf item-added')).toContain('FAIL catalog-stale/ignored-notification');
  });
});
