import { expect, test } from 'vitest';
import { traceOf } from '#judge';
import { served } from './scribe.js';

const trace = (scribe) => traceOf(scribe.history, scribe.verdict.violations[0]);
const names = (...first) => ({ first, total: first.length });
const on = { server: 0, list: 'tools' };

test('the story of a list has its pages, failures and changes, and no calls or peeks', () => {
  const scribe = served(['a'])
    .ask('connect')
    .answer()
    .lists('a')
    .accepts('a')
    .ask('peek')
    .gives('a')
    .version(['b', 'c'])
    .notify({ count: 2 });
  scribe
    .add({ type: 'waited', ms: 5 })
    .ask('refresh')
    .page(1)
    .fail('error')
    .throws()
    .ask('list')
    .gives('b')
    .walk();
  expect(trace(scribe)).toEqual([
    { type: 'page', ...on, page: 1, items: names('a') },
    { type: 'answer', op: 'list', list: 'tools', items: names('a') },
    { type: 'change', ...on, items: names('b', 'c') },
    { type: 'notification', ...on, count: 2 },
    { type: 'note', text: '5 ms pass' },
    { type: 'page', ...on, page: 1, items: names('b'), next: 'v2-p2' },
    { type: 'page', ...on, cursor: 'v2-p2', failure: 'error' },
    { type: 'answer', op: 'refresh', list: 'tools', error: 'no' },
    { type: 'answer', op: 'list', list: 'tools', items: names('b'), fault: true },
  ]);
});

test('the story of a call has the plain twins around it, up to the next step', () => {
  const scribe = served(['ab'])
    .lists('ab')
    .accepts('a')
    .accepts('a', { kind: 'odd-valid' })
    .accepts('a', { fits: false });
  scribe.probe('b', { fits: false }).throws().lists('ab').accepts('b');
  const call = { type: 'call', server: 0, arrived: true, accepted: true };
  expect(trace(scribe).slice(2)).toEqual([
    { ...call, tool: 'a', probe: 'valid', result: 'valid' },
    { ...call, tool: 'a', probe: 'wrong-type', result: 'invalid', fault: true },
    {
      ...call,
      tool: 'b',
      probe: 'wrong-type',
      result: 'invalid',
      arrived: false,
      accepted: false,
      error: 'no',
    },
  ]);
});

test('a hang is marked on a note, and long cursors and pages are cut', () => {
  const scribe = served([{ items: 'abcdef', next: 'c'.repeat(99) }, 'z'])
    .ask('list')
    .page(1)
    .add({ type: 'hung', ask: 1 });
  expect(trace(scribe)).toEqual([
    {
      type: 'page',
      ...on,
      page: 1,
      items: { first: ['a', 'b', 'c', 'd'], total: 6 },
      next: `${'c'.repeat(80)}…`,
    },
    { type: 'note', text: 'list does not return', fault: true },
  ]);
});
