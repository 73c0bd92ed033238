import { FIRST_WITH_OUTPUT_SCHEMA, LAST_LEGACY, MODERN } from './protocol.js';
import type { Requirement, RuleId } from './rules.js';

/** In place of isolating cases: the history itself shows the cause. */
export const SEEN = 'seen';

export interface Cause {
  /** The corpus cases that have this cause and little else. It is named only if one of them fails. */
  isolatedBy: string[] | typeof SEEN;
  diagnosis: string;
  fix: string;
  /** Strongest first. The first that holds in the revision is the basis; with none it is policy. */
  requirements: Requirement[];
  /** The client did something defensible, so the finding only warns. */
  mild?: true;
}

const PAGINATION = 'server/utilities/pagination';
const CACHING = 'server/utilities/caching';
const PAGINATES: Requirement = { level: 'should', page: PAGINATION };
const OPAQUE: Requirement = { level: 'must', page: PAGINATION };
const ANY_PAGE_SIZE = OPAQUE;
const EMPTY_IS_A_CURSOR: Requirement = { level: 'must', page: PAGINATION, since: MODERN };
const RESTARTS: Requirement = { level: 'should', page: CACHING, since: MODERN };
const VALIDATES: Requirement = {
  level: 'should',
  page: 'server/tools',
  since: FIRST_WITH_OUTPUT_SCHEMA,
};
const KNOWS_2020_12: Requirement = { level: 'must', page: 'basic/index', since: LAST_LEGACY };

function cause(
  isolatedBy: Cause['isolatedBy'],
  diagnosis: string,
  fix: string,
  ...requirements: Requirement[]
): Cause {
  return { isolatedBy, diagnosis, fix, requirements };
}
const mild = (diagnosis: string, fix: string): Cause => ({
  ...cause(SEEN, diagnosis, fix),
  mild: true,
});
const unvalidated = (isolatedBy: Cause['isolatedBy'], diagnosis: string, fix: string): Cause =>
  cause(isolatedBy, diagnosis, fix, VALIDATES);
const altered = (diagnosis: string): Cause => cause(SEEN, diagnosis, ECHO, OPAQUE);

const FOLLOW = 'Go on while `nextCursor` is a string, whatever it or the page holds.';
const ECHO = 'Send back exactly the string that this server gave for this list, or no cursor.';
const ALL_OR_NOTHING = 'Retry, restart or throw; publish a list only after its last page.';
const BOUND = 'Bound the pages, items and time of a walk, and throw at the bound.';
const RESTART = 'Drop the pages gathered so far and start again without a cursor.';
const REPLACE = 'Gather each walk in a new collection, and swap it in whole at the end.';
const BY_LOOKUP = 'Keep entries in a Map by server and exact name, and route by that table.';
const ISOLATE = 'Compile each schema on its own, and keep the validator with its tool.';
const TOGETHER = 'Build the list and its validators from one whole walk, and swap them together.';
const BY_DIALECT = 'Pick the validator by `$schema`, with 2020-12 as the default.';
const STRICT = 'Validate with a full JSON Schema validator, without coercion, defaults or removal.';
const PER_SERVER = 'Keep the state of each server apart, and report a failed one as a status.';

const other = cause(
  SEEN,
  'None of the known causes explains it.',
  'Replay the scenario: it is the smallest that was found to show the fault.',
);
const alteredCursor = cause(
  SEEN,
  'The server refused a cursor that the client had altered.',
  ECHO,
  OPAQUE,
);
const sharedId = 'Schemas that share an `$id` seem to share a validator.';
const staleValidator = 'The validator seems to be that of an earlier version of the tool.';
const wrongValidator = 'The validator seems to be that of another tool.';
const duplicateName = 'Of two tools with one name, one is listed and the other validates.';

/** The case on the first walk and on a refresh. */
const both = (...names: string[]): string[] => names.flatMap((name) => [name, `${name}.refresh`]);

const ODD_NAME = both(
  'prototype-names',
  'separators-names',
  'prefixed-names',
  'cased-names',
  'numeric-names',
  'long-names',
);
const EDITS = [
  'schema-retyped',
  'schema-narrowed',
  'schema-widened',
  'schema-removed',
  'schema-added',
];
const SHARED_ID = [...both('shared-id'), 'schema-edited-under-one-id'];
const EMPTY_PAGE = both('empty-middle-page', 'empty-first-page', 'empty-pages-in-a-row');
const BAD_SCHEMA = both(
  'uncompilable-schema',
  'malformed-tool',
  'boolean-schema',
  'bad-header-annotation',
);
const NAMESAKE = [...both('duplicate-with-two-schemas'), 'same-name-on-two-servers'];
const DIALECT = both('dialect-2020-12');
const NEAR_MISS = ['near-miss-results'];

/** The closed list of causes. `rule/cause` is the id of a finding. */
export const CAUSES = {
  'catalog-incomplete': {
    'first-page-only': cause(['two-pages'], 'Only the first page is read.', FOLLOW, PAGINATES),
    'first-page-on-refresh': cause(
      ['two-pages.refresh', 'page-added'],
      'A reload reads only the first page.',
      FOLLOW,
      PAGINATES,
    ),
    'empty-cursor': cause(
      both('empty-cursor'),
      'The cursor "" is taken for the end.',
      FOLLOW,
      EMPTY_IS_A_CURSOR,
      PAGINATES,
    ),
    'odd-cursor': cause(
      SEEN,
      'The walk ends at a cursor for what the cursor looks like.',
      FOLLOW,
      OPAQUE,
    ),
    'repeated-cursor': cause(
      both('constant-cursor', 'repeated-cursor', 'identical-empty-pages'),
      'A cursor that came before is taken for the end.',
      FOLLOW,
      PAGINATES,
    ),
    'empty-page': cause(
      EMPTY_PAGE,
      'A page without items is taken for the end.',
      FOLLOW,
      PAGINATES,
    ),
    'short-page': cause(
      both('uneven-pages'),
      'A page shorter than the others is taken for the end.',
      FOLLOW,
      ANY_PAGE_SIZE,
    ),
    'size-limit': cause(SEEN, 'A cap on pages, items or bytes cuts the list silently.', BOUND),
    'failed-page': cause(SEEN, 'A page failed, and the rest passes for the whole.', ALL_OR_NOTHING),
    'malformed-page': cause(
      SEEN,
      'A malformed page or cursor is skipped silently.',
      ALL_OR_NOTHING,
    ),
    'unanswered-page': cause(
      SEEN,
      'A page never came, and the rest passes for the whole.',
      ALL_OR_NOTHING,
    ),
    closed: cause(
      SEEN,
      'The connection was lost, and the rest passes for the whole.',
      ALL_OR_NOTHING,
    ),
    'expired-cursor': cause(SEEN, 'An expired cursor is taken for the end.', RESTART, RESTARTS),
    'altered-cursor': alteredCursor,
    cycle: cause(
      SEEN,
      'The pages form a cycle, and the walk stops silently short of an item.',
      BOUND,
    ),
    'cycle-unreported': mild(
      'The pages form a cycle; every item is listed, but nothing says so.',
      BOUND,
    ),
    endless: cause(SEEN, 'The list has no end, and a part of it passes for the whole.', BOUND),
    'never-asked': cause(SEEN, 'The list was never requested.', 'List what the server declares.'),
    'earlier-page': cause(
      both('two-pages'),
      'Each page seems to replace the items before it.',
      REPLACE,
    ),
    'odd-name': cause(
      SEEN,
      'An item is lost for its name, or to one with a similar name.',
      BY_LOOKUP,
    ),
    'bad-schema': cause(BAD_SCHEMA, 'One bad definition takes sound tools with it.', ISOLATE),
    'server-left-out': cause(
      SEEN,
      'A failed server is left out without a sound.',
      'Report the failure; an adapter does so with `{ entries, incomplete: true }`.',
    ),
    'upstream-left-out': mild(
      'A gateway leaves a failed server out, and its clients cannot tell.',
      'Keep the last good list of that server, or fail the request.',
    ),
    'same-name': cause(
      ['same-name-on-two-servers'],
      "An item is lost to another server's item of the same name.",
      BY_LOOKUP,
    ),
    'broken-neighbour': cause(SEEN, "One failed server takes another's items with it.", PER_SERVER),
    other,
  },
  'catalog-refused': {
    'several-pages': cause(
      both('two-pages'),
      'A list of more than one page is refused.',
      FOLLOW,
      PAGINATES,
    ),
    'empty-cursor': cause(
      both('empty-cursor'),
      'The cursor "" is refused.',
      FOLLOW,
      EMPTY_IS_A_CURSOR,
      PAGINATES,
    ),
    'odd-cursor': cause(SEEN, 'A cursor is refused for what it looks like.', FOLLOW, OPAQUE),
    'empty-page': cause(
      [...EMPTY_PAGE, ...both('empty-last-page', 'empty-catalog')],
      'A page without items is refused.',
      FOLLOW,
      PAGINATES,
    ),
    'repeated-cursor': mild('A repeated cursor is taken for a loop, with more to come.', FOLLOW),
    'size-limit': mild(
      'A large catalog is refused, openly.',
      'Raise the bound if users need more.',
    ),
    'altered-cursor': alteredCursor,
    'undeclared-list': cause(
      ['no-capabilities'],
      'The client asks for a list that the server did not declare, and fails on the error.',
      "Check the server's capabilities first.",
    ),
    'no-templates': mild(
      'A server with only one of resources and templates is refused.',
      'Read -32601 on either list as an empty list.',
    ),
    'odd-name': cause(ODD_NAME, 'A legal name, or a pair of similar ones, is refused.', BY_LOOKUP),
    'same-name': cause(
      ['same-name-on-two-servers'],
      'Two servers with an item of the same name are refused.',
      BY_LOOKUP,
    ),
    'overlapping-walks': mild(
      'Of two reloads at once, one throws.',
      'Let the older one wait for the newer, and give both its result.',
    ),
    'shared-id': cause(SHARED_ID, 'Two schemas with one `$id` are refused.', ISOLATE),
    dialect: cause(DIALECT, 'A 2020-12 schema is refused.', BY_DIALECT, KNOWS_2020_12),
    'optional-dialect': mild('A schema in an optional dialect is refused.', BY_DIALECT),
    'broken-neighbour': cause(SEEN, 'One failed server makes the others unusable.', PER_SERVER),
    other,
  },
  'catalog-duplicated': {
    'served-twice': cause(
      SEEN,
      'The server has one name twice, and both are listed.',
      'Refuse the catalog, or keep one definition.',
    ),
    cycle: cause(
      SEEN,
      'The pages form a cycle, and one is added again before the walk stops.',
      BOUND,
    ),
    'repeated-walk': cause(
      ['item-added', 'expired-cursor', 'page-fails-once', 'mid-walk-insertion-live'],
      'A second walk, or a restart, adds to what the first gathered.',
      REPLACE,
    ),
    other,
  },
  'catalog-phantom': {
    'never-served': cause(
      SEEN,
      'The entry comes from elsewhere: another connection, a cache or the client itself.',
      'Keep one registry for each server. If the client has built-in tools, filter them out in the adapter.',
    ),
  },
  'catalog-mixed': {
    'ignored-notification': cause(
      SEEN,
      'The walk went on after `list_changed`, across two versions.',
      RESTART,
    ),
    'unordered-notification': mild(
      'The walk crossed two versions; on this wire `list_changed` may have come too late.',
      RESTART,
    ),
    'joined-walks': cause(
      SEEN,
      'Pages from before an expired cursor are joined to the new walk.',
      RESTART,
      RESTARTS,
    ),
    leftover: cause(
      ['item-renamed'],
      'A new walk is merged into the old list, so old entries stay.',
      REPLACE,
    ),
  },
  'catalog-stale': {
    'ignored-notification': cause(
      ['item-added'],
      '`list_changed` causes no new walk.',
      'List again after `list_changed`.',
    ),
    'during-walk': cause(
      SEEN,
      'A `list_changed` that arrives during a walk is lost.',
      'Mark the list as dirty, and walk once more when the running walk ends.',
    ),
    overtaken: cause(
      SEEN,
      'A late reply of an older walk replaces a newer list.',
      'Number the walks, and publish only the latest.',
    ),
    'after-failure': cause(
      SEEN,
      'After one failed walk the client stops reloading.',
      'Clear the pending walk when it fails, too.',
    ),
    'not-applied': cause(
      ['item-added', 'item-removed', 'silent-change-then-refresh'],
      'The new version is fetched, but the old one stays in use.',
      REPLACE,
    ),
    'edit-not-applied': cause(
      ['item-edited', ...EDITS],
      'Definitions that changed under the same names are not taken over.',
      REPLACE,
    ),
    'refresh-cached': cause(
      SEEN,
      'An explicit refresh is answered from the cache.',
      'Let a refresh reach the server.',
    ),
    'ttl-expired': cause(
      SEEN,
      'A page stays in use after its `ttlMs`.',
      'Fetch again on the first use after any page expires.',
    ),
    other,
  },
  'cursor-altered': {
    'null-cursor': cause(
      SEEN,
      '`null` is sent as a cursor.',
      'Read `nextCursor: null` as the end, and leave `cursor` out on page one.',
    ),
    trimmed: altered('White space is trimmed from the cursor.'),
    recoded: altered('The cursor is URL-encoded or decoded.'),
    parsed: altered('The cursor is read as a number or as JSON.'),
    normalised: altered('The case or the Unicode form of the cursor is changed.'),
    truncated: altered('The cursor is cut short.'),
    foreign: altered('The cursor belongs to another list or another server.'),
    other: altered('The cursor is edited or made up.'),
  },
  'walk-unbounded': {
    endless: cause(SEEN, 'The client follows new cursors without limit.', BOUND),
    cycle: cause(SEEN, 'The client goes round a cycle of pages without limit.', BOUND),
    retries: cause(
      SEEN,
      'The client retries a failed request without limit.',
      'Bound the retries, then throw.',
    ),
    restarts: cause(SEEN, 'The client keeps asking for the first page.', ECHO),
    other: cause(SEEN, 'The client repeats a request without limit.', BOUND),
  },
  'partial-exposed': {
    'mid-walk': cause(SEEN, 'Pages become visible one by one, before the walk ends.', REPLACE),
    cleared: cause(SEEN, 'The list is emptied before its replacement is there.', REPLACE),
    'failed-refresh': cause(
      SEEN,
      'A failed walk leaves a part, or nothing, in place of the last good list.',
      REPLACE,
    ),
  },
  'definition-altered': {
    'input-schema': cause(
      SEEN,
      'The `inputSchema` is rewritten.',
      'Keep it as served. If the client means to rewrite it, leave it out of the entry.',
    ),
    'output-schema': cause(
      SEEN,
      'The `outputSchema` is rewritten.',
      'Keep it as served. If the client means to rewrite it, leave it out of the entry.',
    ),
    'other-definition': cause(
      SEEN,
      'The entry has the schema of another tool or version.',
      TOGETHER,
    ),
  },
  'invalid-output-accepted': {
    'never-validated': unvalidated(
      ['wrong-type-result'],
      'Results are not validated at all.',
      'Validate `structuredContent` against `outputSchema`.',
    ),
    'earlier-page': unvalidated(
      ['two-pages'],
      'Only tools of the last page are validated: each page seems to replace the validators before it.',
      TOGETHER,
    ),
    'later-page': unvalidated(
      ['two-pages'],
      'Only tools of the first page are validated.',
      TOGETHER,
    ),
    'after-notification': unvalidated(
      ['call-after-notification', 'notification-in-flight'],
      '`list_changed` drops the validators, and calls go unchecked until the next walk.',
      'Keep the validators until their replacements are there.',
    ),
    'after-single-page': unvalidated(
      ['single-page-fetch'],
      'Fetching one page drops the validators of the others.',
      'Leave the registry alone when one page is fetched.',
    ),
    'after-failed-refresh': unvalidated(
      SEEN,
      'A failed reload keeps the list but loses its validators.',
      TOGETHER,
    ),
    'after-refresh': unvalidated(['item-added'], 'Tools from a reload get no validator.', TOGETHER),
    'stale-validator': unvalidated(EDITS, staleValidator, TOGETHER),
    'shared-id': unvalidated(SHARED_ID, sharedId, ISOLATE),
    'duplicate-name': unvalidated(NAMESAKE, duplicateName, TOGETHER),
    'wrong-validator': unvalidated(['one-page', 'two-pages'], wrongValidator, ISOLATE),
    'odd-name': unvalidated(ODD_NAME, "The validator is lost for the tool's name.", BY_LOOKUP),
    'many-tools': unvalidated(
      SEEN,
      'Validators seem to fall out of a cache of limited size.',
      'Compile again on a miss; never skip validation.',
    ),
    'beside-bad-schema': unvalidated(
      BAD_SCHEMA,
      'One schema that cannot compile switches off validation of others.',
      ISOLATE,
    ),
    coerced: unvalidated(
      NEAR_MISS,
      'A value of the wrong type passes if it can be converted.',
      STRICT,
    ),
    'extra-field': unvalidated(
      NEAR_MISS,
      'A field that the schema forbids passes or is stripped.',
      STRICT,
    ),
    'missing-field': unvalidated(NEAR_MISS, 'A required field may be absent.', STRICT),
    constraint: unvalidated(
      NEAR_MISS,
      'Types are checked, but not what else the schema asks.',
      STRICT,
    ),
    nested: unvalidated(['nested-fault'], 'Only the top level of the result is checked.', STRICT),
    reference: unvalidated(['local-references'], 'A `$ref` is not followed.', STRICT),
    'no-structured-content': unvalidated(
      NEAR_MISS,
      'A result without `structuredContent` skips validation.',
      'Reject it unless `isError` is set.',
    ),
    'non-object': unvalidated(
      ['non-object-output'],
      'A result or schema that is not an object skips validation.',
      STRICT,
    ),
    dialect: unvalidated(
      DIALECT,
      'The schema is read in another dialect than its own.',
      BY_DIALECT,
    ),
    'optional-dialect': mild('A schema in an optional dialect is not enforced.', BY_DIALECT),
    'uncompilable-schema': mild(
      'The schema cannot compile, and results pass unchecked.',
      'Leave the tool out, or reject its calls.',
    ),
    other,
  },
  'valid-output-rejected': {
    'wrong-validator': cause(['one-page', 'two-pages'], wrongValidator, ISOLATE),
    'stale-validator': cause(EDITS, staleValidator, TOGETHER),
    'after-failed-refresh': cause(
      SEEN,
      'A failed reload keeps the list but swaps its validators.',
      TOGETHER,
    ),
    'shared-id': cause(SHARED_ID, sharedId, ISOLATE),
    'duplicate-name': cause(NAMESAKE, duplicateName, TOGETHER),
    'odd-name': cause(ODD_NAME, "The tool's name leads to the wrong validator.", BY_LOOKUP),
    'no-schema': cause(
      ['tool-without-schema'],
      'A tool without an `outputSchema` is held to one.',
      'Validate only where there is a schema.',
    ),
    'odd-value': cause(
      SEEN,
      'A valid value such as 0, "", false or null is taken for a missing one.',
      STRICT,
    ),
    'error-result': cause(
      SEEN,
      'An `isError` result is held to the schema of a success.',
      'Pass error results on without validation.',
    ),
    dialect: cause(
      DIALECT,
      'The schema is read in another dialect than its own.',
      BY_DIALECT,
      KNOWS_2020_12,
    ),
    'optional-dialect': mild(
      'Results under a schema in an optional dialect are rejected.',
      BY_DIALECT,
    ),
    other,
  },
  'tool-uncallable': {
    'earlier-page': cause(['two-pages'], 'Only tools of the last page can be called.', TOGETHER),
    'later-page': cause(['two-pages'], 'Only tools of the first page can be called.', TOGETHER),
    'after-refresh': cause(
      ['item-added', 'silent-change-then-refresh'],
      'Calls are dispatched from an older list than the one shown.',
      TOGETHER,
    ),
    'odd-name': cause(
      ODD_NAME,
      'The tool cannot be found by the name that it is listed under.',
      BY_LOOKUP,
    ),
    'shared-id': cause(SHARED_ID, 'The second schema with one `$id` fails to compile.', ISOLATE),
    dialect: cause(
      DIALECT,
      'A tool with a 2020-12 schema cannot be called.',
      BY_DIALECT,
      KNOWS_2020_12,
    ),
    'optional-dialect': mild(
      'A tool with a schema in an optional dialect cannot be called.',
      BY_DIALECT,
    ),
    'not-sent': cause(
      SEEN,
      'The call resolves without reaching the server.',
      'Send the call, and await it in the adapter.',
    ),
    other,
  },
  'call-misrouted': {
    'wrong-tool': cause(
      SEEN,
      'The name is changed on the way, or shared with another tool.',
      BY_LOOKUP,
    ),
    'wrong-server': cause(
      SEEN,
      'The call goes to another server than the one that listed the tool.',
      BY_LOOKUP,
    ),
  },
  'tool-metadata-lost': {
    task: cause(
      SEEN,
      'A tool that requires a task is called without one.',
      'Call it as a task or refuse it, whatever page it came on.',
      { level: 'must', page: 'basic/utilities/tasks' },
    ),
    'invalid-header': {
      ...cause(
        SEEN,
        'A tool with an invalid `x-mcp-header` is listed.',
        'Over HTTP, leave such a tool out.',
        { level: 'must', page: 'basic/transports/streamable-http' },
      ),
      mild: true,
    },
    header: cause(
      SEEN,
      'An `x-mcp-header` argument is not mirrored in its header.',
      'Keep the header annotations of every page.',
      { level: 'must', page: 'basic/transports/streamable-http' },
    ),
  },
  'invalid-input-sent': {
    unchecked: cause(
      SEEN,
      'Arguments are not checked before sending.',
      'Validate them against `inputSchema`.',
    ),
  },
  'unlisted-tool-callable': {
    'never-listed': cause(
      ['unlisted-name'],
      'Any name is sent on, and its result passes unchecked.',
      'Refuse names that are not in the registry.',
    ),
    removed: cause(SEEN, 'A tool that has left the list can still be called.', TOGETHER),
  },
  'relist-storm': {
    burst: cause(
      SEEN,
      'Each notification starts a walk of its own.',
      'Run one walk at a time, and at most one more after it.',
    ),
  },
  'client-hung': {
    'after-notification': cause(
      ['item-added', 'notification-in-flight'],
      'The client stops after `list_changed`: it may be waiting for a reply inside its receive loop.',
      'Reload outside the receive loop.',
    ),
    'after-failure': cause(
      SEEN,
      'A failed request or a closed connection leaves the caller waiting.',
      'Reject pending requests on an error or a close.',
    ),
    'large-frame': cause(
      SEEN,
      'The client stops reading at a large message.',
      'Read lines of any length, or fail the request.',
    ),
    spinning: cause(
      SEEN,
      'The client blocks its event loop.',
      'Look for a loop that never waits for I/O or a timer.',
    ),
    'on-close': cause(
      SEEN,
      '`close` never returns.',
      'Do not wait for pending requests when closing.',
    ),
    other,
  },
  'client-crashed': {
    'uncaught-error': cause(
      SEEN,
      'An error escaped from a callback or a promise that nobody awaits.',
      'Catch the errors of background work, such as a reload after `list_changed`.',
    ),
    exit: cause(SEEN, "The client's process ended.", 'Report errors to the caller instead.'),
  },
} satisfies Record<RuleId, Record<string, Cause>>;

export type CauseOf<Rule extends RuleId> = Rule extends RuleId
  ? Extract<keyof (typeof CAUSES)[Rule], string>
  : never;
