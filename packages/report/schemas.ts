import * as v from 'valibot';
import {
  FEATURE_IDS,
  FORMAT_VERSION,
  REPORT_VERSION,
  LIST_KINDS,
  PROBE_KINDS,
  REVISIONS,
  RULE_IDS,
  UsageError,
  WIRES,
  WIRE_ONLY,
  unobservedOf,
  isObject,
  isRuleId,
  parseScenario,
} from '#model';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const text = v.optional(v.string());
const mark = v.optional(v.literal(true));
const list = v.picklist(LIST_KINDS);
const object = v.custom(isObject, 'expected an object');
const counts = v.record(v.string(), count);
const names = v.strictObject({ first: v.array(v.string()), total: count });

// The cause may be one of another release, so only its form is checked.
const findingId = v.pipe(
  v.string(),
  v.check(
    (id) => isRuleId(/^([a-z-]+)\/[a-z\d-]+$/.exec(id)?.[1] ?? ''),
    (issue) => `expected the id of a finding, as rule/cause, but received ${issue.received}`,
  ),
);

/** A diagram has a lane for each server. */
const MAX_SERVERS = 1000;
const onServer = { fault: mark, server: v.pipe(count, v.maxValue(MAX_SERVERS)) };
const traceLine = v.variant('type', [
  v.strictObject({
    type: v.literal('page'),
    ...onServer,
    list,
    cursor: v.optional(v.unknown()),
    page: v.optional(count),
    items: v.optional(names),
    next: v.optional(v.unknown()),
    failure: text,
  }),
  v.strictObject({ type: v.literal('change'), ...onServer, list, items: names }),
  v.strictObject({ type: v.literal('notification'), ...onServer, list, count }),
  v.strictObject({
    type: v.literal('answer'),
    fault: mark,
    op: v.picklist(['connect', 'list', 'peek', 'refresh', 'page', 'close']),
    list,
    items: v.optional(names),
    error: text,
  }),
  v.strictObject({
    type: v.literal('call'),
    ...onServer,
    tool: v.string(),
    probe: v.picklist(PROBE_KINDS),
    result: v.picklist(['valid', 'invalid', 'error']),
    arrived: v.boolean(),
    accepted: v.boolean(),
    unknown: mark,
    error: text,
  }),
  v.strictObject({ type: v.literal('note'), fault: mark, text: v.string() }),
]);

const finding = v.strictObject({
  id: findingId,
  rule: v.picklist(RULE_IDS),
  severity: v.picklist(['warn', 'fail']),
  basis: v.strictObject({
    level: v.picklist(['must', 'should', 'policy', 'registry']),
    source: text,
  }),
  revision: v.optional(v.picklist(REVISIONS)),
  message: v.string(),
  count,
  firstCase: v.strictObject({ index: count, name: v.string() }),
  scenario: object,
  experiment: v.optional(
    v.strictObject({
      feature: v.picklist(FEATURE_IDS),
      twin: object,
      alsoNeeds: v.optional(v.array(v.picklist(FEATURE_IDS))),
    }),
  ),
  subject: v.strictObject({
    list,
    call: v.optional(v.strictObject({ tool: v.string(), arguments: object, result: object })),
  }),
  trace: v.array(traceLine),
  known: mark,
});

const ruleStatus = v.picklist(['pass', 'warn', 'fail', 'off', 'not-exercised']);

export const reportSchema = v.strictObject({
  pagewalk: v.picklist([1, REPORT_VERSION]),
  client: v.strictObject({
    name: v.string(),
    revision: v.picklist(REVISIONS),
    alsoSpeaks: v.optional(v.picklist(REVISIONS)),
    wire: v.picklist(WIRES),
    unobserved: v.optional(v.array(v.picklist(unobservedOf(WIRE_ONLY)))),
  }),
  seed: v.number(),
  shard: v.optional(v.strictObject({ index: count, count })),
  plan: v.optional(v.record(v.string(), v.string())),
  interrupted: mark,
  cases: v.strictObject({ total: count, pass: count, warn: count, fail: count, skipped: count }),
  rules: v.strictObject(v.entriesFromList(RULE_IDS, ruleStatus)),
  features: counts,
  notExercised: counts,
  findings: v.array(finding),
  stale: v.optional(v.array(findingId)),
  noVerdict: text,
});

export const baselineSchema = v.strictObject({
  pagewalk: v.literal(FORMAT_VERSION),
  findings: v.array(v.strictObject({ id: findingId, scenario: object })),
});

/** What the schemas leave open: each id stands once, with a scenario that can play. */
export function checkFindings(findings: { id: string; scenario: unknown }[], path: string): void {
  const seen = new Set<string>();
  for (const [index, { id, scenario }] of findings.entries()) {
    const place = `${path}: findings[${index}]`;
    if (seen.has(id)) throw new UsageError(`${place}: ${id} stands twice`);
    seen.add(id);
    parseScenario(scenario, `${place}.scenario`);
  }
}
