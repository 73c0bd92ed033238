// Where an excuse begins and ends: each pair is a false alarm on one side and a silent pass on the other.
import { describe, expect, test } from 'vitest';
import { Judge } from '#judge';
import { served, toolWith } from './scribe.js';

const next = (items, cursor) => ({ items, next: cursor });
const many = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const invalid = { fits: false };
const rules = (scribe) => scribe.verdict.violations.map(({ rule }) => rule);
const withPrompts = (tools = ['a'], prompts = ['p']) =>
  served(tools).on('prompts').version(prompts).on('tools');
const stillOld = (scribe) => rules(scribe.ask('list').gives('a').settled());

describe('several lists', () => {
  test('one list that fails, or changes, excuses a client that loads them all at once', () => {
    const connecting = () => withPrompts().ask('connect').walk().on('prompts');
    expect(rules(connecting().fail('error', undefined).throws())).toEqual([]);
    expect(rules(connecting().walk().version(['q']).notify().throws())).toEqual([]);
    expect(connecting().walk().throws().verdict.violations).toMatchObject([
      { rule: 'catalog-refused', subject: { list: 'prompts' } },
    ]);
  });

  test('a refusal at connect is laid to the list that was left unfinished', () => {
    const scribe = withPrompts([next('a', ''), 'b'] as any)
      .ask('connect')
      .page(1)
      .on('prompts')
      .walk()
      .throws();
    expect(scribe.seen).toEqual(['catalog-refused: several-pages empty-cursor other']);
  });

  test('a reload that another list spoiled may keep the old one, unless that was before the change', () => {
    const listed = () => withPrompts().lists('a');
    expect(
      stillOld(
        listed().version(['ab']).notify().on('prompts').fail('error', undefined).on('tools'),
      ),
    ).toEqual([]);
    expect(
      stillOld(listed().version(['ab']).notify().on('prompts').version(['pp']).walk().on('tools')),
    ).toEqual([]);
    expect(
      stillOld(
        listed().on('prompts').fail('error', undefined).on('tools').version(['ab']).notify(),
      ),
    ).toEqual(['catalog-stale']);
    expect(
      stillOld(listed().on('prompts').version(['pp']).walk().on('tools').version(['ab']).notify()),
    ).toEqual(['catalog-stale']);
  });

  test('a notification for resources may break off a walk of templates, and of no other list', () => {
    const threw = (list) => {
      const scribe = served(['r'], { list: 'resources' })
        .on(list)
        .version(['a', 'b'])
        .ask('list')
        .page(1);
      return rules(scribe.on('resources').version(['s']).notify().walk().on(list).throws());
    };
    expect([threw('resourceTemplates'), threw('prompts')]).toEqual([[], ['catalog-refused']]);
  });

  test('each list has its own latest answer, and only tools are probed', () => {
    const scribe = withPrompts()
      .lists('a')
      .version(['ab'])
      .notify()
      .ask('list')
      .gives('a')
      .on('prompts')
      .lists('p')
      .on('tools');
    const judge = new Judge(scribe.history);
    expect([
      judge.isBehind('tools'),
      judge.isBehind('prompts'),
      judge.isBehind('resources'),
    ]).toEqual([true, false, false]);
    expect(rules(scribe.accepts('a', invalid))).toEqual(['invalid-output-accepted']);
  });
});

describe('several servers', () => {
  const host = (first = ['a'], second = ['b']) =>
    served(first).version(second, { server: 1 }).ask('list').walk().walk(1);

  test('a bound on all servers together only warns', () => {
    expect(host([many(60)] as any).throws().seen).toEqual(['catalog-refused: size-limit']);
    expect(host([many(59)] as any).throws().seen).toEqual(['catalog-refused: size-limit other']);
  });

  test('a stop that leaves nothing of a sound server is a stop', () => {
    const scribe = served([next('', 'e1'), next('', 'e1'), next('a', null)])
      .version(['b'], { server: 1 })
      .ask('list')
      .page(1)
      .page(2);
    expect(scribe.walk(1).gives(['b@1']).seen).toEqual([
      'catalog-incomplete: empty-page repeated-cursor size-limit other',
    ]);
  });

  test('a throw is fair if the main server is broken too, or if it comes from a refresh', () => {
    expect(rules(host().fail('error', undefined).fail('error', undefined, 1).throws())).toEqual([]);
    expect(
      rules(host().gives(['a', 'b@1']).ask('refresh').fail('error', undefined, 1).throws()),
    ).toEqual([]);
  });

  test("a page of any server voids a probe, and another server's identity excuses nothing", () => {
    const listed = () => host(['a'], ['b', 'c']).gives(['a', 'b@1', 'c@1']);
    expect(rules(listed().accepts('a', invalid))).toEqual(['invalid-output-accepted']);
    expect(rules(listed().page(1, { server: 1 }).accepts('a', invalid))).toEqual([]);
    expect(
      rules(served(['a']).ask('list').walk().add({ type: 'identity-changed', server: 1 }).throws()),
    ).toEqual(['catalog-refused']);
  });
});

describe('refusals', () => {
  test('a held page and a lost connection are excuses; an old change of identity is not', () => {
    expect(rules(served(['a']).ask('list').request(undefined).throws())).toEqual([]);
    expect(
      rules(
        withPrompts()
          .fail('close', undefined)
          .on('prompts')
          .ask('list')
          .request(undefined)
          .on('tools')
          .throws(),
      ),
    ).toEqual([]);
    expect(
      rules(served(['a']).add({ type: 'identity-changed', server: 0 }).ask('list').walk().throws()),
    ).toEqual(['catalog-refused']);
  });

  test('a name that two whole walks both met has not been repeated', () => {
    expect(rules(served(['a']).ask('list').walk().version(['ab']).walk().throws())).toEqual([
      'catalog-refused',
    ]);
  });

  test('a throw from peek, page or close is none', () => {
    for (const op of ['peek', 'page', 'close'])
      expect(served(['a']).ask(op).throws().verdict.violations).toEqual([]);
  });
});

describe('probes', () => {
  const typed = (type) =>
    toolWith('a', { outputSchema: { type: 'object', properties: { value: { type } } } });
  const one = () => served([[typed('integer')]]).lists([typed('integer')]);

  test('a finding carries the call that shows it', () => {
    expect(one().accepts('a', invalid).verdict.violations[0]?.subject).toEqual({
      list: 'tools',
      call: { tool: 'a', arguments: { id: 1 }, result: { structuredContent: {} } },
    });
  });

  test('a newer version that was walked to its end may be in use; one that was not may not', () => {
    const kept = (walk) =>
      walk(one().version([[typed('string')], 'b']))
        .ask('list')
        .gives([typed('integer')])
        .rejects('a', { fits: [true, false] });
    expect(rules(kept((scribe) => scribe.walk()))).toEqual([]);
    expect(kept((scribe) => scribe.page(1).fail('error')).seen).toEqual([
      'valid-output-rejected: after-failed-refresh other',
    ]);
  });

  test('nothing counts on a lost connection, for a tool that is listed twice, or once the case is skipped', () => {
    expect(
      rules(
        served(['a'])
          .lists('a')
          .fail('close', undefined)
          .ask('list')
          .gives('a')
          .probe('a')
          .throws(),
      ),
    ).toEqual([]);
    expect(rules(served(['aa']).lists('aa').accepts('a', invalid))).toEqual(['catalog-duplicated']);
    const skipped = served([['a.b']])
      .lists([{ name: 'a_b', identity: 'a_b' }])
      .lists('')
      .settled();
    expect([rules(skipped), new Judge(skipped.history).isOver]).toEqual([[], true]);
  });

  test('a retry that lands elsewhere is misrouted, and a good result closes the breaker', () => {
    expect(rules(one().probe('a', invalid).arrives('a').arrives('b').answer())).toEqual([
      'call-misrouted',
    ]);
    const mended = served(['ab'])
      .lists('ab')
      .rejects('a', invalid)
      .rejects('a', invalid)
      .rejects('a', invalid)
      .accepts('a');
    expect(rules(mended.probe('b').throws())).toEqual(['tool-uncallable']);
    expect(
      rules(
        one()
          .accepts('a')
          .lists([typed('integer')])
          .probe('a')
          .throws(),
      ),
    ).toEqual(['tool-uncallable']);
  });

  test('a value that only its own dialect allows is owed from 2025-11-25', () => {
    const seen = (revision) =>
      served(['a'], { revision }).lists('a').accepts('a').rejects('a', { kind: 'dialect-valid' })
        .seen;
    expect([seen('2025-06-18'), seen('2025-11-25')]).toEqual([
      [],
      ['valid-output-rejected: dialect'],
    ]);
  });

  test('twins on two sides of a notification are not twins', () => {
    const scribe = served(['a'])
      .lists('a')
      .rejects('a', invalid)
      .version(['ab'])
      .notify()
      .accepts('a', { fits: false, kind: 'extra-field' });
    expect(scribe.seen).toEqual([
      'invalid-output-accepted: never-validated after-notification extra-field other',
    ]);
  });

  test('an uncallable tool has the causes of its definition', () => {
    const seen = (...tools) => served([tools]).lists(tools).probe(tools[0].name).throws().seen;
    const schema = (name, fields) =>
      toolWith(name, { outputSchema: { type: 'object', ...fields } });
    expect(seen(schema('a', { $id: 'urn:a' }), schema('b', { $id: 'urn:a' }))).toEqual([
      'tool-uncallable: shared-id wrong-validator other',
    ]);
    expect(seen(schema('a', { $schema: 'https://json-schema.org/draft/2020-12/schema' }))).toEqual([
      'tool-uncallable: dialect other',
    ]);
    expect(seen(schema('a', { $schema: 'draft-07' }))).toEqual([
      'tool-uncallable: dialect optional-dialect',
    ]);
    expect(seen(toolWith('a.b'))).toEqual(['tool-uncallable: odd-name other']);
  });
});

describe('versions', () => {
  test('the definition before a flawed one may stay; the one before a sound one may not', () => {
    const after = (tool) =>
      stillOld(
        served(['a'])
          .lists('a')
          .version([[tool]])
          .notify(),
      );
    expect(after(toolWith('a', { inputSchema: 5 }))).toEqual([]);
    expect(after(toolWith('a'))).toEqual(['catalog-stale']);
  });

  test('a notification of the version that a walk began in tells nothing of the next', () => {
    expect(
      rules(
        served(['z'])
          .version(['a', 'b'])
          .notify()
          .ask('list')
          .page(1)
          .version(['c', 'd'])
          .page(2)
          .gives('ad'),
      ),
    ).toEqual([]);
  });

  test('a merged list is mixed and not also stale, after a notification or a refresh', () => {
    const changed = () => served(['a']).lists('a').version(['b']);
    expect(rules(changed().notify().lists('ab').settled())).toEqual(['catalog-mixed']);
    expect(
      rules(changed().ask('refresh').walk().answer().ask('list').gives('ab').settled()),
    ).toEqual(['catalog-mixed']);
  });

  test('a snapshot keeps a later page as it was, past its ttlMs', () => {
    const pages = [
      { items: 'a', ttlMs: 1000 },
      { items: 'b', ttlMs: 20 },
    ];
    const scribe = served(pages)
      .lists('ab')
      .version(['a', 'c'], { cursors: 'snapshot' })
      .add({ type: 'waited', ms: 50 });
    expect(rules(scribe.ask('list').gives('ab').settled())).toEqual([]);
  });

  test('a change between walks does not put catalog-mixed to the test', () => {
    expect(
      served(['a']).lists('a').version(['b']).notify().lists('b').verdict.exercised,
    ).not.toContain('catalog-mixed');
  });

  test('walks one after the other on a repeated cursor are judged', () => {
    const scribe = withPrompts([next('a', 'c1'), next('b', 'c1'), 'c'] as any).lists('abc');
    expect(scribe.lists('ab').verdict).toMatchObject({
      violations: [{ rule: 'catalog-incomplete' }],
      revision: '2025-11-25',
      wire: 'memory',
    });
    expect(scribe.page(1).page(1).ask('list').gives('').verdict.skipped).toBeDefined();
  });

  test('a part after a failure is exposed only in place of a good list', () => {
    const failed = (scribe) => rules(scribe.page(1).fail('error').ask('peek').gives('c'));
    expect(failed(served(['a']).lists('a').version(['c', 'd']))).toEqual(['partial-exposed']);
    expect(failed(served(['c', 'd']))).toEqual([]);
  });
});

test('the judge ends where it is told to', () => {
  const scribe = served(['a']);
  const judge = new Judge(scribe.history);
  judge.end();
  scribe.lists('');
  expect([judge.hasEnded, judge.end().violations]).toEqual([true, []]);
});

test('on the wire alone, a failure of another list or a large catalog leaves a stop unjudged', () => {
  expect(
    withPrompts(['a', 'b']).page(1).on('prompts').fail('error', undefined).onWire().violations,
  ).toEqual([]);
  expect(
    served([many(61), 'b'])
      .page(1)
      .onWire(),
  ).toMatchObject({
    violations: [],
    skipped: expect.stringContaining('the wire does not show'),
  });
  expect(served(['a', '', 'b']).page(1).onWire().violations).toMatchObject([
    { subject: { list: 'tools' } },
  ]);
});
