import * as v from 'valibot';
import { FAULT_TYPES } from './faults.js';
import { isObject } from './json.js';
import { LIST_KINDS, LOG_LEVELS, REVISIONS } from './protocol.js';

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

/** Default: 1. */
const times = v.optional(v.union([count, v.literal('always')]));
const status = between(400, 599);

const fault = v.strictObject({
  list,
  type: v.picklist(FAULT_TYPES),
  at: v.strictObject(point),
  times,
  /** For `error`: the JSON-RPC code. Default: -32603. */
  code: v.optional(v.pipe(v.number(), v.integer())),
  /** For `http-status`. Default: 503. */
  status: v.optional(status),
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

export const errorReplySchema = v.strictObject({
  $error: v.strictObject({
    code: v.pipe(v.number(), v.integer()),
    message: v.string(),
    data: v.optional(v.unknown()),
  }),
});
const result = v.union([v.string(), object], 'expected an object or a string');
const replySchema = v.lazy((input) =>
  isObject(input) && '$error' in input ? errorReplySchema : result,
);
const sequence = v.pipe(v.array(replySchema), v.nonEmpty('expected at least one reply'));
const eitherHandler = v.union([replySchema, sequence]);
/** One reply, or one for each request in turn, of which the last repeats. */
const handler = v.lazy((input) => {
  if (input === undefined) return eitherHandler;
  return Array.isArray(input) ? sequence : replySchema;
});
const handlerTable = v.optional(v.record(v.string(), handler));

export const handlersSchema = v.strictObject({
  /** By tool name: the call's result, sent as given. */
  handlers: handlerTable,
  /** By prompt name: the result of `prompts/get`. */
  promptHandlers: handlerTable,
  /** By URI or template: the result of `resources/read`, or its one `{ text }` or `{ blob }`. */
  resourceHandlers: handlerTable,
  /** By JSON-RPC method: its result, in place of whatever the server would answer. */
  methods: handlerTable,
});

const serverInfo = v.optional(v.looseObject({ name: v.string(), version: v.string() }));

/** What a server comes back with. What is left out stays as it was. */
export const restartSchema = v.strictObject({ ...lists, serverInfo });

/** Which request is meant: one of `tool`, `prompt`, `resource`, `method` and `page`. */
export const pointSchema = v.strictObject({
  tool: text,
  prompt: text,
  /** A URI. */
  resource: text,
  method: text,
  list,
  page: v.optional(count),
  step: point.step,
});

const httpHeaders = v.record(
  v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/, 'expected the name of a header')),
  v.pipe(v.string(), v.regex(/^[\t -~]*$/, 'expected printable ASCII')),
);
const ownMessage = { method: v.string(), params: v.optional(object) };

const action = v.variant('do', [
  v.strictObject({ do: v.literal('wait'), ms: milliseconds }),
  /** Lets this many other replies (default: 1) go first, but waits at most `ms` (default: 100). */
  v.strictObject({
    do: v.literal('reorder'),
    replies: v.optional(count),
    ms: v.optional(milliseconds),
  }),
  v.strictObject({
    do: v.literal('progress'),
    progress: v.number(),
    total: v.optional(v.number()),
    message: text,
  }),
  v.strictObject({
    do: v.literal('log'),
    level: v.picklist(LOG_LEVELS),
    data: v.unknown(),
    logger: text,
  }),
  v.strictObject({ do: v.literal('notify'), ...ownMessage }),
  /** Waits for the client's answer, unless `wait` is `false`. */
  v.strictObject({ do: v.literal('request'), ...ownMessage, wait: flag }),
  v.strictObject({ do: v.picklist(['close', 'silence', 'close-stream']) }),
  v.strictObject({ do: v.literal('http-status'), status, headers: v.optional(httpHeaders) }),
  v.strictObject({ do: v.literal('restart'), ...restartSchema.entries }),
]);

const framing = v.strictObject({
  /** What ends a line of an event stream. Default: `lf`. */
  newline: v.optional(v.picklist(['lf', 'crlf', 'cr'])),
  /** Comment lines before and inside each event. */
  comments: flag,
  /** The JSON of each event takes several `data` lines. */
  multiline: flag,
  /** No `event: message` line, and no space after a colon. */
  terse: flag,
  /** Each event stream starts with a byte-order mark. */
  bom: flag,
  /** Each stream starts with an event that has an id and no data. */
  priming: flag,
  /** Events have ids, and a GET with `Last-Event-ID` gets those that came after. */
  resumable: flag,
  /** The `retry` field, sent at the start of each stream. */
  retryMs: v.optional(milliseconds),
  /** Messages that follow each other at once are written as one chunk, on stdio too. */
  coalesce: flag,
});

const server = v.strictObject({
  ...lists,
  ...handlersSchema.entries,
  /** What the server does between the arrival of a request and its reply. */
  onRequest: v.optional(
    v.array(v.strictObject({ at: pointSchema, times, actions: v.array(action) })),
  ),
  changes: v.optional(v.array(triggeredChange)),
  faults: v.optional(v.array(fault)),
  /** The only revision that the server speaks. Default: the client chooses. */
  revision: v.optional(v.picklist(REVISIONS)),
  serverInfo,
  instructions: text,
  /** Default: the capabilities of the scenario's lists, each with `listChanged`. */
  capabilities: v.optional(object),
  /** By bearer token: the lists that it sees over HTTP. Cursors are then bound to their token. */
  authorizations: v.optional(v.record(v.string(), v.strictObject(lists))),
  /** How HTTP replies travel. Default: `json`, or `sse` if there is a `framing`. */
  replies: v.optional(v.picklist(['json', 'sse'])),
  /** How messages are spelt on the wire. Each way is legal. */
  framing: v.optional(framing),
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
export type ErrorReply = v.InferInput<typeof errorReplySchema>;
export type ScriptedHandler = v.InferInput<typeof handler>;
export type Restart = v.InferInput<typeof restartSchema>;
export type Point = v.InferInput<typeof pointSchema>;
export type Action = v.InferInput<typeof action>;
export type Framing = v.InferInput<typeof framing>;
export type Step = v.InferInput<typeof step>;
export type ProbeKind = (typeof PROBE_KINDS)[number];
