import * as v from 'valibot';
import { FAULT_TYPES } from './faults.js';
import { isObject } from './json.js';
import { LIST_KINDS, REVISIONS } from './protocol.js';

export const FORMAT_VERSION = 1;

/** The ways in which a value is made to break its schema. */
export const INVALID_KINDS = [
  'wrong-type',
  'coercible',
  'extra-field',
  'missing-field',
  'constraint',
  'nested',
  'dialect',
] as const;

export const PROBE_KINDS = [
  'valid',
  'odd-valid',
  'dialect-valid',
  ...INVALID_KINDS,
  'no-structured-content',
  'other-schema',
  'handler',
  'error',
  'error-with-payload',
  'invalid-input',
  'unlisted',
] as const;

const between = (min: number, max: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const count = between(1, Number.MAX_SAFE_INTEGER);
const milliseconds = between(0, 600_000);
const text = v.optional(v.string());
const flag = v.optional(v.boolean());
/** Default: `tools`. */
const list = v.optional(v.picklist(LIST_KINDS));

// A record alone would let an array through.
const anyObject = v.record(v.string(), v.unknown());
const notAnObject = v.never('expected an object');
const object: v.GenericSchema<Record<string, unknown>> = v.lazy((input) =>
  input === undefined || isObject(input) ? anyObject : notAnObject,
);
const item = v.union([v.string(), object], 'expected a name or a definition');

const page = v.strictObject({
  /** Names, for which the kit makes up definitions, or whole definitions, sent as given. */
  items: v.array(item),
  /** The `nextCursor`, sent as given. On the last page a string makes the list a cycle. */
  next: v.optional(v.unknown()),
  ttlMs: v.optional(between(0, Number.MAX_SAFE_INTEGER)),
  cacheScope: v.optional(v.picklist(['public', 'private'])),
});

const listing = v.strictObject({
  pages: v.array(page),
  /** After the scripted pages the server makes up more, without end. */
  endless: flag,
});

const lists = {
  tools: v.optional(listing),
  prompts: v.optional(listing),
  resources: v.optional(listing),
  resourceTemplates: v.optional(listing),
};

const point = {
  /** The page whose request fires it, counted from 1. */
  page: count,
  /** It is armed from this step on, counted from 1. Default: from the start. */
  step: v.optional(count),
};

export const changeSchema = v.strictObject({
  list,
  ...listing.entries,
  /** Whether to send `list_changed`, or how many in a burst. Default: `true`. */
  announce: v.optional(v.union([v.boolean(), between(1, 10_000)])),
  /** What a cursor of the version before gets: the new page (default), the old one, or -32602. */
  cursors: v.optional(v.picklist(['live', 'snapshot', 'expire'])),
});

const triggeredChange = v.strictObject({
  ...changeSchema.entries,
  at: v.strictObject({
    ...point,
    /** The page is read first, and sent after the change. */
    inFlight: flag,
  }),
});

const fault = v.strictObject({
  list,
  type: v.picklist(FAULT_TYPES),
  at: v.strictObject(point),
  /** Default: 1. */
  times: v.optional(v.union([count, v.literal('always')])),
  /** For `error`: the JSON-RPC code. Default: -32603. */
  code: v.optional(v.pipe(v.number(), v.integer())),
  /** For `http-status`. Default: 503. */
  status: v.optional(between(400, 599)),
  /** For `malformed`: the result to send. Default: the page with a string in place of its items. */
  result: v.optional(object),
  /** For `silence` and `drop-stream`: how long a client on real time is watched. Default: 1000. */
  watchMs: v.optional(milliseconds),
});

const step = v.variant('do', [
  v.strictObject({ do: v.picklist(['list', 'peek', 'refresh']), list }),
  v.strictObject({ do: v.picklist(['page', 'hold']), list, page: count }),
  v.strictObject({ do: v.literal('release') }),
  v.strictObject({
    do: v.literal('call'),
    /** The server's name for the tool. Default: each listed tool. */
    tool: text,
    probes: v.optional(v.array(v.picklist(PROBE_KINDS))),
    /** Last tool first, and invalid results before valid ones. */
    reverse: flag,
  }),
  v.strictObject({ do: v.literal('change'), ...changeSchema.entries }),
  /** Without `ms`, it waits until the client is quiet. */
  v.strictObject({ do: v.literal('wait'), ms: v.optional(milliseconds) }),
]);

const server = v.strictObject({
  ...lists,
  /** By tool name: the call's result, sent as given. */
  handlers: v.optional(v.record(v.string(), object)),
  changes: v.optional(v.array(triggeredChange)),
  faults: v.optional(v.array(fault)),
  /** The only revision that the server speaks. Default: the client chooses. */
  revision: v.optional(v.picklist(REVISIONS)),
  serverInfo: v.optional(v.looseObject({ name: v.string(), version: v.string() })),
  /** Default: the capabilities of the scenario's lists, each with `listChanged`. */
  capabilities: v.optional(object),
  /** By bearer token: the lists that it sees over HTTP. Cursors are then bound to their token. */
  authorizations: v.optional(v.record(v.string(), v.strictObject(lists))),
  /** How HTTP replies travel. Default: `json`. */
  replies: v.optional(v.picklist(['json', 'sse'])),
  /** On HTTP and stdio, writes each frame in two parts, cut inside a character if it has one. */
  splitFrames: flag,
  /** Requests of one kind per step. Default: 2,500 plus ten for each scripted page. */
  budget: v.optional(count),
});

export const scenarioSchema = v.strictObject({
  $schema: text,
  /** The format version. Optional in code, written to files. */
  pagewalk: v.optional(v.literal(FORMAT_VERSION)),
  name: text,
  description: text,
  ...server.entries,
  /** The further servers that a host or gateway joins. */
  neighbours: v.optional(v.array(server)),
  steps: v.optional(v.array(step)),
});

export type Scenario = v.InferInput<typeof scenarioSchema>;
export type ServerScript = v.InferInput<typeof server>;
export type Listing = v.InferInput<typeof listing>;
export type Page = v.InferInput<typeof page>;
export type ItemScript = v.InferInput<typeof item>;
export type Change = v.InferInput<typeof changeSchema>;
export type TriggeredChange = v.InferInput<typeof triggeredChange>;
export type Fault = v.InferInput<typeof fault>;
export type Step = v.InferInput<typeof step>;
export type ProbeKind = (typeof PROBE_KINDS)[number];
