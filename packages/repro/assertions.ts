import { headerParameters, type Item, type RuleId, type Subject } from '#model';
import { valuesOf } from '#values';
import { literal } from './code.js';
import { callsOf, refuse, type Recording } from './recording.js';
import { wireCode } from './wires.js';

/**
 * The condition under which the fault is there, as code for the places where it is checked. It
 * must be false for every legal fix.
 */
export interface Assertion {
  /** After each `list` of the subject, with `outcome`. */
  listed?: string;
  /** After `connect` and each `list` and `refresh`, with `outcome`. */
  loaded?: string;
  /** After the last `list` has had time to take in a change, with `listed`. */
  settled?: string;
  /** The client has to know of the last change although no notification came. */
  mustKnow?: boolean;
  /** After the last call, with `listed`, `entry` and `called`. */
  called?: string;
  /** Every client has to send that call, so a run without it has tested nothing. */
  needsCall?: boolean;
  /** After each request and each step. */
  always?: string;
  /** A while after the last step. */
  atEnd?: string;
  /** Code that calls `fault()` by itself. The client is then closed at the end. */
  watch?: string;
  /** The client meets another server first. */
  meetsAnother?: true;
}

type Call = NonNullable<Subject['call']> & { server: number; items: Item[] };

/** An assertion on the call that the finding is about. `items` are the versions of its tool. */
function onCall(assert: (call: Call, recording: Recording) => Assertion) {
  return (recording: Recording): Assertion => {
    const { finding, servers } = recording;
    const call =
      finding.subject.call ?? refuse(finding, 'the report does not say which call shows it');
    const { server } = callsOf(finding);
    const items = servers[server]?.items.filter((item) => item.identity === call.tool) ?? [];
    return assert({ ...call, server, items }, recording);
  };
}

/** A verdict on a result holds only for the versions of the tool that it fits, or breaks. */
function onResult({ items, result }: Call, { isPlain }: Recording, isValid: boolean): Assertion {
  const { structuredContent: content } = result;
  const schemas = items.map(({ definition }) => definition.outputSchema);
  const meant = schemas.filter((schema) => {
    const fits = schema === undefined || (content !== undefined && valuesOf(schema).fits(content));
    return fits === undefined || fits === isValid;
  });
  const differ = meant.length > 0 && meant.length < schemas.length;
  const conditions = [
    differ ? `entry && isListedWith(listed, entry, ${literal(meant)})` : 'entry',
    `callsIn(called).length > 0 && ${isValid ? '' : '!'}called.error`,
    // A client may throw on every tool error, but not on some for their payload.
    ...(result.isError === true
      ? [`(await acceptsWith(${literal(valuesOf(schemas.at(-1) ?? {}).valid)}, called, call))`]
      : []),
  ];
  const needsCall = isPlain && items.length === 1 && items.every((item) => item.madeUp);
  return { called: conditions.join(' && '), needsCall };
}

const lacksMetadata = onCall(({ items, arguments: args }, { client }) => {
  const headers = (headerParameters(items.at(-1)?.definition ?? {}) ?? [])
    .filter(({ path }) => path.reduce<unknown>((at, key) => Object(at)[key], args) !== undefined)
    .map(({ header }) => `mcp-param-${header.toLowerCase()}`);
  const mirrors = wireCode(client.wire).hasHeaders && headers.length > 0;
  const lacks = mirrors
    ? `${literal(headers)}.some((name) => !(name in last.headers))`
    : '!last.params.task';
  // A client may learn from the refusal and send the call again.
  return { called: `callsIn(called).slice(-1).some((last) => ${lacks})` };
});

export const ASSERTIONS: Record<RuleId, (recording: Recording) => Assertion> = {
  'catalog-incomplete': ({ servers }) => ({
    listed: `isIncomplete(outcome${servers.length > 1 ? `, ${literal([...servers.keys()])}` : ''})`,
    // A reload that breaks off may leave what looks like the old list.
    settled: '!listed.error && isStale(listed)',
  }),
  'catalog-refused': () => ({ loaded: 'isRefused(outcome)', settled: 'isStale(listed)' }),
  'catalog-duplicated': () => ({ listed: 'isDuplicated(outcome)' }),
  'catalog-phantom': () => ({ listed: 'hasPhantom(outcome)', meetsAnother: true }),
  'catalog-mixed'({ finding, client }) {
    const races =
      wireCode(client.wire).unordered &&
      finding.scenario.changes?.some(({ announce }) => announce !== false);
    return races
      ? refuse(finding, 'it rests on a race between two HTTP streams')
      : { listed: 'isMixed(outcome)' };
  },
  'catalog-stale'({ finding: { trace } }) {
    const mustKnow =
      trace.findLast(({ type }) => type === 'change' || type === 'notification')?.type === 'change';
    const threw = trace.some((line) => line.fault && 'error' in line);
    return { settled: `${threw ? '' : '!listed.error && '}isStale(listed, ${mustKnow})`, mustKnow };
  },
  'cursor-altered': () => ({ always: 'sentUnknownCursor()' }),
  'walk-unbounded': ({ servers, steps }) => ({
    always: `log.length > ${servers.reduce((sum, { budget }) => sum + budget, 0) * steps.length}`,
  }),
  'partial-exposed': () => ({ always: 'client && isPartial(client.peek(subject.list))' }),
  'definition-altered': () => ({ listed: 'hasAlteredSchema(outcome)' }),
  'invalid-output-accepted': onCall((call, recording) => onResult(call, recording, false)),
  'valid-output-rejected': onCall((call, recording) => onResult(call, recording, true)),
  'tool-uncallable': onCall(() => ({ called: 'entry && callsIn(called).length === 0' })),
  'call-misrouted': onCall(({ server, tool }) => ({
    called: `entry && callsIn(called).some(({ server, params }) => server !== ${server} || params.name !== ${literal(tool)})`,
  })),
  'tool-metadata-lost'(recording) {
    if (recording.finding.subject.call) return lacksMetadata(recording);
    const unfit = recording.items.filter(({ definition }) => !headerParameters(definition));
    const names = literal(unfit.map(({ identity }) => identity));
    return { listed: `${names}.some((name) => entryFor(outcome, name))` };
  },
  'invalid-input-sent': onCall((call) => ({
    called: `callsIn(called).some(({ params }) => isDeepStrictEqual(params.arguments, ${literal(call.arguments)}))`,
  })),
  'unlisted-tool-callable': onCall(() => ({
    called: '!entry && callsIn(called).length > 0 && !called.error',
  })),
  'relist-storm'({ finding: { trace }, steps }) {
    const bursts = trace.map((line) => (line.type === 'notification' ? line.count : 0));
    const asked = steps.filter((step) => step.do === 'list' || step.do === 'refresh').length;
    return { atEnd: `(await walksFromBurst()) >= ${Math.max(...bursts) / 2 + asked}` };
  },
  'client-hung'({ finding, steps }) {
    if (finding.id.endsWith('/spinning')) refuse(finding, 'the client would stop the file too');
    const waits = steps.reduce((sum, step) => sum + ((step.do === 'wait' && step.ms) || 0), 0);
    return { watch: `setTimeout(fault, ${10_000 + waits});` };
  },
  'client-crashed': () => ({
    watch: "process.prependListener('uncaughtException', fault).on('exit', fault);",
  }),
};
