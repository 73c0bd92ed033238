import { describe, expect, test } from 'vitest';
import { Judge, traceOf } from '#judge';
import { served, toolWith } from './scribe.js';

describe('catalog-mixed', () => {
  const midWalk = (after = ['c', 'd']) => served(['a', 'b']).ask('list').page(1).version(after);

  test('a client that was not told lists what was served', () => {
    expect(midWalk().page(2).gives('ad').seen).toEqual([]);
    expect(midWalk().notify({ declared: false }).page(2).gives('ad').seen).toEqual([]);
    expect(midWalk().page(2).notify().gives('ad').seen).toEqual([]);
    expect(midWalk().page(2).gives('a').seen).toEqual(['catalog-incomplete: other']);
  });

  test('it may list or refuse a name that came twice, and nothing else', () => {
    expect(midWalk(['z', 'ab']).page(2).gives('aab').seen).toEqual([]);
    expect(midWalk(['z', 'ab']).page(2).throws().seen).toEqual([]);
    expect(midWalk(['z', 'ab']).page(2).gives('abb').seen).toEqual(['catalog-duplicated: other']);
    expect(midWalk().page(2).throws().seen).toEqual(['catalog-refused: several-pages other']);
  });

  test('a client that was told gives one version, or throws', () => {
    expect(midWalk().notify().page(2).gives('ad').seen).toEqual([
      'catalog-mixed: leftover ignored-notification',
    ]);
    expect(midWalk(['z', 'ab']).notify().page(2).gives('aab').seen).toEqual([
      'catalog-mixed: leftover ignored-notification',
    ]);
    expect(midWalk().notify().page(2).throws().seen).toEqual([]);
    expect(midWalk().notify().page(2, { version: 0 }).gives('ab').seen).toEqual([]);
    expect(midWalk().notify().page(2).walk().gives('cd').verdict).toMatchObject({
      violations: [],
      exercised: expect.arrayContaining(['catalog-mixed', 'catalog-stale']),
    });
  });

  test('a notification that the wire does not order is a milder matter', () => {
    expect(midWalk().notify({ ordered: false }).page(2).gives('ad').seen).toEqual([
      'catalog-mixed: leftover unordered-notification',
    ]);
  });

  test('a notification may arrive later than it was sent, off memory', () => {
    const threw = (wire, walks) => {
      const scribe = served(['a'], { wire })
        .lists('a')
        .version(['b'])
        .notify({ ordered: wire !== 'http' });
      for (let walk = 0; walk < walks; walk++) scribe.lists('b');
      return scribe.ask('list').walk().throws().seen.length;
    };
    expect([
      threw('memory', 0),
      threw('stdio', 0),
      threw('stdio', 1),
      threw('http', 1),
      threw('http', 2),
    ]).toEqual([1, 0, 1, 0, 1]);
  });

  test('a notification for resources says nothing about templates', () => {
    const scribe = served(['a', 'b'], { list: 'resourceTemplates' })
      .ask('list')
      .page(1)
      .version(['c', 'd'])
      .notify();
    expect(scribe.page(2).gives('ad').settled().seen).toEqual([]);
  });

  test('an expired cursor tells, too', () => {
    expect(midWalk().fail('expire-cursors').walk().gives('acd').seen).toEqual([
      'catalog-mixed: leftover joined-walks',
    ]);
  });

  test('old entries must not outlive a told change', () => {
    const changed = () => served(['ab']).lists('ab').version(['bc']);
    expect(changed().notify().lists('abc').seen).toEqual(['catalog-mixed: leftover']);
    expect(changed().lists('abc').seen).toEqual([]);
  });
});

describe('catalog-stale', () => {
  const changed = (after = ['ab']) => served(['a']).lists('a').version(after);
  const stillOld = (scribe) => scribe.ask('list').gives('a').settled();

  test('only the answer that stands after the settle time is stale', () => {
    const scribe = changed().notify().ask('list').gives('a');
    expect(new Judge(scribe.history).isBehind('tools')).toBe(true);
    expect(scribe.seen).toEqual([]);
    expect(scribe.settled().verdict.violations).toMatchObject([
      { causes: ['ignored-notification', 'other'], restsOnWait: true },
    ]);
  });

  test('a client that was not told may keep its list', () => {
    expect(stillOld(changed()).seen).toEqual([]);
    expect(stillOld(changed()).verdict.exercised).not.toContain('catalog-stale');
  });

  test('names how the change was lost', () => {
    expect(stillOld(changed().ask('refresh').answer()).seen).toEqual([
      'catalog-stale: refresh-cached',
    ]);
    expect(stillOld(changed().notify().walk()).seen).toEqual(['catalog-stale: not-applied other']);
    expect(
      stillOld(
        changed([[toolWith('a')]])
          .notify()
          .walk(),
      ).seen,
    ).toEqual(['catalog-stale: not-applied edit-not-applied other']);
    const inFlight = () => served(['a']).request(undefined).version(['ab']).notify();
    expect(stillOld(inFlight().reply(1, { version: 0 })).seen).toEqual([
      'catalog-stale: ignored-notification during-walk other',
    ]);
    expect(stillOld(inFlight().walk().reply(1, { version: 0, request: 1 })).seen).toEqual([
      'catalog-stale: not-applied overtaken other',
    ]);
    const failedBefore = served(['a']).lists('a').fail('error').version(['ab']).notify();
    expect(stillOld(failedBefore).seen).toEqual([
      'catalog-stale: ignored-notification after-failure other',
    ]);
  });

  test('a walk across a silent change may equal an old version by chance', () => {
    const scribe = served([''])
      .version(['', 'a'])
      .notify()
      .ask('list')
      .page(1)
      .version(['a', ''])
      .page(2);
    expect(scribe.gives('').settled().seen).toEqual([]);
  });

  test('a refresh owes nothing that changed after it began', () => {
    expect(
      stillOld(served(['a']).lists('a').ask('refresh').walk().version(['ab']).answer()).seen,
    ).toEqual([]);
  });

  test('wherever throwing passes, so does keeping the last list', () => {
    expect(stillOld(changed(['b', 'c']).notify().page(1).fail('error')).seen).toEqual([]);
    expect(stillOld(changed(['bb']).notify().walk()).seen).toEqual([]);
    expect(stillOld(changed().notify().request(undefined)).seen).toEqual([]);
    expect(stillOld(changed(['bb']).notify()).seen).toEqual([
      'catalog-stale: ignored-notification other',
    ]);
    expect(stillOld(changed(['b', 'c']).notify().page(1).fail('error').page(2)).seen).toEqual([
      'catalog-stale: not-applied after-failure other',
    ]);
  });

  test('a new walk that is still running does not undo the excuse', () => {
    expect(stillOld(changed(['b', 'c']).notify().page(1).fail('error').page(1)).seen).toEqual([]);
  });

  test('a failed reload excuses no later change', () => {
    const scribe = changed().notify().fail('error', undefined).version(['abc']).notify();
    expect(stillOld(scribe).seen).toEqual([
      'catalog-stale: ignored-notification after-failure later-change other',
    ]);
  });

  test('a reload that the client breaks off is a refusal or a cut, not mere age', () => {
    expect(
      stillOld(
        changed([{ items: 'b', next: '' }, 'c'])
          .notify()
          .page(1),
      ).seen,
    ).toEqual(['catalog-refused: several-pages empty-cursor after-earlier-walks other']);
    expect(stillOld(changed(['a', 'c']).notify().page(1)).seen).toEqual([
      'catalog-incomplete: first-page-only first-page-on-refresh other',
    ]);
    const large = [Array.from({ length: 61 }, (_, index) => `t${index}`)];
    expect(stillOld(changed(large).notify().walk()).seen).toEqual([
      'catalog-stale: not-applied size-limit',
    ]);
  });

  test('a client that threw at a change must converge', () => {
    const threw = served(['a', 'b']).ask('list').page(1).version(['c']).notify().throws();
    expect(threw.ask('list').throws().settled().seen).toEqual([
      'catalog-stale: ignored-notification during-walk other',
    ]);
  });

  test('each page has its own ttlMs', () => {
    const pages = [
      { items: 'a', ttlMs: 1000 },
      { items: 'b', ttlMs: 20 },
    ];
    const after = (now, ms) =>
      served(pages)
        .lists('ab')
        .version(now)
        .add({ type: 'waited', ms })
        .ask('list')
        .gives('ab')
        .settled().seen;
    expect(after(['a', 'c'], 21)).toEqual(['catalog-stale: ttl-expired']);
    expect(after(['a', 'c'], 20)).toEqual([]);
    const refetched = (now, items) =>
      served(pages)
        .lists('ab')
        .version(now)
        .add({ type: 'waited', ms: 21 })
        .ask('list')
        .request('p2')
        .reply(2)
        .gives(items)
        .settled().seen;
    expect(refetched(['z', 'c'], 'ac')).toEqual([]);
    expect(refetched(['z', ''], 'a')).toEqual([]);
    expect(refetched(['z', ''], 'ab')).toEqual(['catalog-stale: ttl-expired']);
    expect(after(['c', 'b'], 21)).toEqual([]);
    expect(stillOld(changed().add({ type: 'waited', ms: 99 })).seen).toEqual([]);
  });
});

describe('partial-exposed', () => {
  const reloading = () => served(['a', 'b']).lists('ab').version(['c', 'd']).page(1);

  test('the last good list, or nothing before the first, may show', () => {
    expect(served(['a', 'b']).page(1).ask('peek').gives('').verdict).toMatchObject({
      violations: [],
      exercised: expect.arrayContaining(['partial-exposed']),
    });
    expect(reloading().ask('peek').gives('ab').seen).toEqual([]);
    expect(reloading().fail('close').ask('peek').gives('').seen).toEqual([]);
  });

  test('a part, or nothing after a good list, may not', () => {
    expect(reloading().request('v2-p2').ask('peek').gives('c').seen).toEqual([
      'partial-exposed: mid-walk',
    ]);
    expect(reloading().ask('peek').gives('').seen).toEqual(['partial-exposed: cleared']);
    expect(reloading().fail('error').ask('peek').gives('').seen).toEqual([
      'partial-exposed: failed-refresh',
    ]);
  });

  test('a list that is wrong in itself is not reported again', () => {
    const endedShort = served(['a', 'b']).ask('refresh').page(1).answer().ask('peek').gives('a');
    expect(endedShort.page(1).page(2).ask('peek', { duringWalk: true }).gives('a').seen).toEqual(
      [],
    );
    expect(
      served(['a', 'b']).ask('list').page(1).gives('a').ask('peek').gives('a').seen,
    ).toHaveLength(1);
  });
});

describe('relist-storm, client-hung and client-crashed', () => {
  const burst = (count, walks) =>
    Array.from({ length: walks }).reduce(
      (s: any) => s.walk(),
      served(['a']).lists('a').version(['b']).notify({ count }),
    ) as any;

  test('a burst may cause a few walks, not one for each', () => {
    expect(burst(20, 20).seen).toEqual(['relist-storm: burst']);
    expect(burst(20, 2).verdict).toMatchObject({
      violations: [],
      exercised: expect.arrayContaining(['relist-storm']),
    });
    expect(burst(3, 3).verdict.exercised).not.toContain('relist-storm');
    expect(Array.from({ length: 20 }).reduce((s: any) => s.lists('b'), burst(20, 0)).seen).toEqual(
      [],
    );
  });

  test('a client hangs only if the server owes it nothing', () => {
    const hung = (scribe) => scribe.add({ type: 'hung', ask: 1 }).seen;
    const asked = () => served(['a']).ask('list');
    expect(hung(asked().walk())).toEqual(['client-hung: other']);
    expect(hung(asked().notify())).toEqual(['client-hung: after-notification other']);
    expect(hung(asked().fail('close'))).toEqual(['client-hung: after-failure other']);
    expect(
      hung(
        served([[toolWith('a', { title: 'x'.repeat(70_000) })]])
          .ask('list')
          .walk(),
      ),
    ).toEqual(['client-hung: large-frame other']);
    expect(hung(served(['a']).ask('close'))).toEqual(['client-hung: on-close']);
    for (const owing of [
      asked().fail('silence'),
      asked().fail('drop-stream'),
      asked().request(undefined),
    ])
      expect(hung(owing)).toEqual([]);
  });

  test('a crash is a finding', () => {
    expect(
      served(['a']).add({ type: 'crashed', cause: 'exit', error: 'code 3' }).verdict.violations,
    ).toMatchObject([
      { rule: 'client-crashed', causes: ['exit'], message: 'The client exited: code 3' },
    ]);
  });
});

describe('the wire alone', () => {
  const seen = (scribe, refused = false) =>
    scribe.onWire(refused).violations.map(({ rule }) => rule);

  test('proves a page that was never fetched, unless the client had a reason', () => {
    expect(seen(served(['a', 'b']).page(1))).toEqual(['catalog-incomplete']);
    expect(seen(served(['a', 'b']).page(1), true)).toEqual(['catalog-refused']);
    expect(seen(served(['a', 'b']).page(1).fail('error'), true)).toEqual([]);
    expect(seen(served(['a', 'b']).walk().arrives('a'), true)).toEqual([]);
    expect(seen(served(['a', 'b']).page(1).fail('error'))).toEqual([]);
    expect(seen(served(['a', 'b']).page(1).notify())).toEqual([]);
    expect(seen(served(['a', '']).page(1))).toEqual([]);
    expect(seen(served(['a', 'b']).walk().page(1))).toEqual([]);
  });

  test('says nothing of a list that was never asked for', () => {
    expect(served(['a', 'b']).onWire()).toMatchObject({ violations: [], exercised: [] });
  });
});

describe('a trace', () => {
  const trace = (scribe) => traceOf(scribe.history, scribe.verdict.violations[0]);

  test('is the same however many polls there were', () => {
    const polled = (polls) => {
      const scribe = served(['a'])
        .lists('a')
        .version(['ab'])
        .notify()
        .ask('list')
        .walk()
        .gives('a');
      for (let poll = 0; poll < polls; poll++) scribe.ask('list', { poll: true }).walk().gives('a');
      return trace(scribe.settled());
    };
    expect(polled(5)).toEqual(polled(1));
    expect(polled(1).map((line) => line.type)).toEqual([
      'page',
      'answer',
      'change',
      'notification',
      'page',
      'answer',
    ]);
    expect(polled(1).at(-1)).toMatchObject({ fault: true, items: { first: ['a'], total: 1 } });
  });

  test('keeps the start and the end of a long story', () => {
    const lines = trace(served(Array.from({ length: 100 }, (_, index) => [`t${index}`])).lists(''));
    expect(lines).toHaveLength(25);
    expect(lines[8]).toEqual({ type: 'note', text: '77 lines left out' });
  });
});
