import { describe, expect, test } from 'vitest';
import { itemOf } from '#model';
import { served, toolWith } from './scribe.js';

const invalid = { fits: false };
const one = (tool: unknown = 'a', options = {}) => served([[tool]], options).lists([tool]);
const typed = (type, extra = {}) =>
  toolWith('a', { outputSchema: { type: 'object', properties: { value: { type } }, ...extra } });
const accepted = (causes) => [`invalid-output-accepted: ${causes}`];

describe('invalid-output-accepted', () => {
  test('leaves open where the validator went', () => {
    expect(one().accepts('a', invalid).seen).toEqual(accepted('never-validated other'));
    const two = () => served(['a', 'b']).lists('ab');
    expect(two().accepts('a', invalid).seen).toEqual(
      accepted('never-validated earlier-page wrong-validator other'),
    );
    expect(two().accepts('b', invalid).seen).toEqual(
      accepted('never-validated later-page wrong-validator other'),
    );
    expect(one().version(['ab']).notify().accepts('a', invalid).seen).toEqual(
      accepted('never-validated after-notification other'),
    );
    expect(one().lists('a').accepts('a', invalid).seen).toEqual(
      accepted('never-validated after-refresh other'),
    );
    expect(two().ask('page').page(1).answer().accepts('a', invalid).seen).toEqual(
      accepted('never-validated earlier-page after-single-page wrong-validator other'),
    );
    const kept = one().version(['a', 'b']).ask('list').page(1).fail('error').gives('a');
    expect(kept.accepts('a', invalid).seen).toEqual(
      accepted('never-validated after-failed-refresh other'),
    );
  });

  test('where a validator is there, names what it lets through', () => {
    const lax = (kind, tool?, breaks?) =>
      one(tool).rejects('a', invalid).accepts('a', { fits: false, kind, breaks }).seen;
    expect(lax('coercible')).toEqual(accepted('coerced other'));
    expect(lax('other-schema', undefined, ['required', 'enum'])).toEqual(
      accepted('missing-field constraint other'),
    );
    expect(lax('nested', typed('object', { $ref: '#' }))).toEqual(
      accepted('nested reference other'),
    );
    expect(lax('constraint', typed('integer', { $schema: 'draft-07' }))).toEqual(
      accepted('constraint dialect optional-dialect'),
    );
  });

  test('names an edit, a shared $id and a namesake', () => {
    const [old, now] = [typed('integer', { $id: 'urn:a' }), typed('string', { $id: 'urn:a' })];
    const edited = one(old)
      .version([[now]])
      .lists([now])
      .rejects('a', invalid)
      .accepts('a', { fits: [true, false], kind: 'other-schema' });
    expect(edited.seen).toEqual(accepted('stale-validator shared-id other'));
    const twins = served([[typed('integer'), typed('string')]]).lists([typed('integer')]);
    expect(twins.accepts('a', invalid).seen).toEqual(
      accepted('never-validated wrong-validator duplicate-name other'),
    );
  });

  test('a rejection passes only if the call arrived and its twin was accepted', () => {
    const isExercised = (scribe) => scribe.verdict.exercised.includes('invalid-output-accepted');
    expect(isExercised(one().accepts('a').rejects('a', invalid))).toBe(true);
    expect(isExercised(one().rejects('a').rejects('a', invalid))).toBe(false);
    expect(isExercised(one().accepts('a').probe('a', invalid).throws())).toBe(false);
    expect(isExercised(one().accepts('a'))).toBe(false);
  });

  test('a probe is void after a page that may have changed what the client holds', () => {
    const two = () => served(['a', 'b']).lists('ab');
    expect(two().page(1).accepts('a', invalid).seen).toEqual([]);
    expect(two().version(['a']).walk().accepts('a', invalid).seen).toEqual([]);
    expect(two().probe('a', invalid).arrives('a').walk().answer().seen).toEqual([]);
    expect(two().fail('close', undefined).accepts('a', invalid).seen).toEqual([]);
  });

  test('a client that walks the same list before each call is still judged', () => {
    expect(one().probe('a', invalid).walk().arrives('a').answer().seen).toEqual(
      accepted('never-validated after-refresh other'),
    );
  });

  test('after a notification, only a result that breaks both versions counts', () => {
    const told = (now) => one(typed('integer')).version([now]).notify();
    expect(
      told([typed('string')])
        .accepts('a', { fits: [false, true] })
        .rejects('a', { fits: [true, false] }).seen,
    ).toEqual([]);
    expect(told([typed('string')]).accepts('a', invalid).seen).toHaveLength(1);
    expect(told('b').accepts('a', invalid).seen).toEqual([]);
  });

  test('a bare name stands for the version that its own list walked', () => {
    const name = [{ name: 'a', identity: 'a' }];
    const edited = () =>
      served([[typed('integer')]])
        .lists(name)
        .version([[typed('string')]]);
    const probe = { fits: [true, false] };
    expect(edited().lists(name).accepts('a', probe).seen).toHaveLength(1);
    expect(edited().walk().ask('list').gives(name).accepts('a', probe).seen).toEqual([]);
  });

  test('a walk that ended as the answer was on its way may be in use', () => {
    const scribe = one()
      .version([[toolWith('a'), 'a']])
      .ask('list')
      .walk()
      .gives('a');
    const fits = Object.fromEntries(
      [
        ['a', false],
        [toolWith('a'), true],
      ].map(([item, fit]: any) => [itemOf('tools', item).key, fit]),
    );
    (scribe.probe('a').history.at(-1) as any).probe.resultFits = fits;
    expect(scribe.arrives('a').answer().seen).toEqual([]);
  });

  test('nothing is owed before outputSchema or dialects existed, or for an error', () => {
    expect(one('a', { revision: '2025-03-26' }).accepts('a', invalid).seen).toEqual([]);
    expect(one('a', { revision: '2025-06-18' }).accepts('a', invalid).seen).toHaveLength(1);
    expect(
      one('a', { revision: '2025-06-18' }).accepts('a', { fits: false, kind: 'dialect' }).seen,
    ).toEqual([]);
    expect(one().accepts('a', { fits: false, result: { isError: true } }).seen).toEqual([]);
  });

  test('a schema that cannot compile may be rejected, and warns if it is ignored', () => {
    const tool = typed('integer');
    const scribe = () =>
      served([[tool]])
        .add({ type: 'uncompilable', key: itemOf('tools', tool).key, schema: 'outputSchema' })
        .lists([tool]);
    expect(scribe().rejects('a').probe('a').throws().seen).toEqual([]);
    expect(scribe().accepts('a').seen).toEqual(accepted('uncompilable-schema'));
  });
});

describe('valid-output-rejected', () => {
  test('leaves its causes open', () => {
    expect(one().rejects('a').seen).toEqual(['valid-output-rejected: other']);
    expect(served(['ab']).lists('ab').rejects('a').seen).toEqual([
      'valid-output-rejected: wrong-validator other',
    ]);
    expect(one(toolWith('a')).rejects('a').seen).toEqual([
      'valid-output-rejected: no-schema other',
    ]);
    expect(one().accepts('a').rejects('a', { kind: 'odd-valid' }).seen).toEqual([
      'valid-output-rejected: odd-value',
    ]);
    expect(one(typed('integer', { $schema: 'draft-07' })).rejects('a').seen).toEqual([
      'valid-output-rejected: dialect optional-dialect',
    ]);
  });

  test('a host may throw on every error, but not on some', () => {
    const withValid = { kind: 'error', result: { isError: true, structuredContent: {} } };
    const bare = { kind: 'error', fits: false, result: { isError: true } };
    expect(one().rejects('a', withValid).rejects('a', bare).seen).toEqual([]);
    expect(one().rejects('a', withValid).accepts('a', bare).seen).toEqual([]);
    expect(one().accepts('a', withValid).rejects('a', bare).seen).toEqual([
      'valid-output-rejected: error-result',
    ]);
  });
});

describe('calls that go astray', () => {
  const task = toolWith('a', { execution: { taskSupport: 'required' } });

  test('tool-uncallable', () => {
    expect(served(['a', 'b']).lists('ab').probe('a').throws().seen).toEqual([
      'tool-uncallable: earlier-page wrong-validator other',
    ]);
    expect(served(['a', 'b']).lists('ab').probe('b').throws().seen).toEqual([
      'tool-uncallable: later-page wrong-validator other',
    ]);
    expect(one().probe('a').answer().seen).toEqual(['tool-uncallable: not-sent']);
  });

  test('a tool may be refused if it needs a task, may be gone, or follows bad results', () => {
    expect(one(task).probe('a').throws().seen).toEqual([]);
    expect(one().version(['b']).probe('a').throws().seen).toEqual([]);
    expect(one().version(['ab']).notify().probe('a').throws().seen).toEqual([]);
    expect(one().rejects('a', invalid).lists('a').probe('a').throws().seen).toEqual([]);
    const after = (bad) =>
      Array.from({ length: bad }).reduce(
        (s: any) => s.rejects('a', invalid),
        served(['ab']).lists('ab'),
      ) as any;
    expect(after(3).probe('b').throws().seen).toEqual([]);
    expect(after(2).probe('b').throws().seen).toEqual(['tool-uncallable: wrong-validator other']);
  });

  test('call-misrouted, and nothing else, for a call that lands elsewhere', () => {
    expect(one().probe('a', invalid).arrives('b').answer().seen).toEqual([
      'call-misrouted: wrong-tool',
    ]);
    expect(one().probe('a').arrives('a', { server: 1 }).throws().seen).toEqual([
      'call-misrouted: wrong-server',
    ]);
  });

  test('tool-metadata-lost', () => {
    expect(one(task).probe('a').arrives('a', { lacks: 'task' }).throws().seen).toEqual([
      'tool-metadata-lost: task',
    ]);
    expect(
      one(task).probe('a').arrives('a', { lacks: 'task' }).arrives('a', { asTask: true }).answer()
        .seen,
    ).toEqual([]);
    const headed = toolWith('a', {
      inputSchema: {
        type: 'object',
        properties: { id: { type: 'integer', 'x-mcp-header': 'Id' } },
      },
    });
    const modern = { revision: '2026-07-28', wire: 'http' };
    expect(one(headed, modern).probe('a').arrives('a', { lacks: 'header' }).throws().seen).toEqual([
      'tool-metadata-lost: header',
    ]);
    expect(one(headed, modern).accepts('a').verdict.exercised).toContain('tool-metadata-lost');
    expect(one(headed, { ...modern, wire: 'stdio' }).accepts('a').verdict.exercised).not.toContain(
      'tool-metadata-lost',
    );
    expect(
      one()
        .version([[task]])
        .probe('a')
        .arrives('a', { lacks: 'task' })
        .throws().seen,
    ).toEqual([]);
  });

  test('a tool with an invalid header annotation must go, on modern HTTP alone', () => {
    const tool = toolWith('a', {
      inputSchema: { type: 'object', properties: { id: { type: 'number', 'x-mcp-header': 'Id' } } },
    });
    expect(one(tool, { revision: '2026-07-28', wire: 'http' }).seen).toEqual([
      'tool-metadata-lost: invalid-header',
    ]);
    expect(one(tool, { revision: '2026-07-28', wire: 'stdio' }).seen).toEqual([]);
    expect(one(tool, { wire: 'http' }).seen).toEqual([]);
  });

  test('invalid-input-sent, unless the client refuses or repairs the arguments', () => {
    const bad = { kind: 'invalid-input', argumentsFit: false };
    expect(one().accepts('a', bad).seen).toEqual(['invalid-input-sent: unchecked']);
    expect(one().probe('a', bad).arrives('a', { arguments: {} }).answer().seen).toEqual([]);
    expect(one().accepts('a').probe('a', bad).throws().verdict).toMatchObject({
      violations: [],
      exercised: expect.arrayContaining(['invalid-input-sent']),
    });
    expect(one().probe('a', bad).throws().verdict.exercised).not.toContain('invalid-input-sent');
  });

  test('unlisted-tool-callable', () => {
    const unlisted = { kind: 'unlisted' };
    expect(one().accepts('z', unlisted).seen).toEqual(['unlisted-tool-callable: never-listed']);
    expect(one().version(['b']).lists('b').accepts('a', unlisted).seen).toEqual([
      'unlisted-tool-callable: never-listed removed',
    ]);
    expect(one().rejects('z', unlisted).probe('z', unlisted).answer().seen).toEqual([]);
  });
});
