import { SPEC, after, by, cause, effect, mild, plainly, seen, type Cause } from './cause.js';
import { MODERN } from './protocol.js';
import type { RuleId } from './rules.js';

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

const sharedId = 'Schemas that share an `$id` seem to share a validator.';
const staleValidator = 'The validator seems to be that of an earlier version of the tool.';
const wrongValidator = 'The validator seems to be that of another tool.';
const duplicateName = 'Of two tools with one name, one is listed and the other validates.';

const unvalidated = (...row: Parameters<typeof cause>): Cause => cause(...row, SPEC.validates);
const altered = (diagnosis: string): Cause => cause(seen(), diagnosis, ECHO, SPEC.opaqueCursor);
/** What is left of a list that has lost items can be, by chance, an old or a mixed one. */
const DROPS = ['earlier-page', 'odd-name', 'bad-schema', 'size-limit', 'other'].map(
  (name) => `catalog-incomplete/${name}`,
);
const MERGES = ['catalog-mixed/leftover', 'catalog-duplicated/repeated-walk'];
const SHARES_VALIDATORS = [
  'invalid-output-accepted/wrong-validator',
  'valid-output-rejected/wrong-validator',
];
/** Keywords about the items of an array are skipped by a check of the top level. */
const STAYS_ON_TOP = ['invalid-output-accepted/nested'];
const NEAR_MISS = by('probes', 'near-miss-results');
const other = effect(
  seen(),
  'The cause is not isolated.',
  'Replay the scenario: it is the smallest that was found to show the fault.',
);
const alteredCursor = effect(
  seen(),
  'The server refused a cursor that the client had altered.',
  ECHO,
  SPEC.opaqueCursor,
);

/** The closed list of causes. `rule/cause` is the id of a finding. */
export const CAUSES = {
  'catalog-incomplete': {
    'first-page-only': cause(
      by('pages', 'two-pages'),
      'Only the first page is read.',
      FOLLOW,
      SPEC.paginates,
    ),
    'first-page-on-refresh': cause(
      by('reload', 'two-pages.refresh'),
      'Reloads, or some of them, read only the first page.',
      FOLLOW,
      SPEC.paginates,
    ),
    'empty-cursor': cause(
      by('empty-cursor', 'empty-cursor'),
      'The cursor "" is taken for the end.',
      FOLLOW,
      SPEC.onlyPresenceCounts,
      SPEC.paginates,
    ),
    'odd-cursor': cause(
      by('odd-cursor'),
      'The walk ends at a cursor for what the cursor looks like.',
      FOLLOW,
      SPEC.opaqueCursor,
    ),
    'repeated-cursor': cause(
      by('repeated-cursor', 'constant-cursor'),
      'A cursor that came before is taken for the end.',
      FOLLOW,
      SPEC.onlyPresenceCounts,
      SPEC.paginates,
    ),
    'empty-page': cause(
      by('empty-page', 'empty-middle-page'),
      'A page without items is taken for the end.',
      FOLLOW,
      SPEC.paginates,
    ),
    'short-page': cause(
      by('short-page', 'uneven-pages'),
      'A page shorter than the others is taken for the end.',
      FOLLOW,
      SPEC.anyPageSize,
    ),
    'size-limit': cause(
      by('size'),
      'A cap on pages, items or bytes cuts the list silently.',
      BOUND,
    ),
    'failed-page': cause(
      by('faults'),
      'A page failed, and the rest passes for the whole.',
      ALL_OR_NOTHING,
    ),
    'malformed-page': cause(
      by('malformed-cursor'),
      'A malformed page or cursor is skipped silently.',
      ALL_OR_NOTHING,
    ),
    'unanswered-page': cause(
      by('faults'),
      'A page never came, and the rest passes for the whole.',
      ALL_OR_NOTHING,
    ),
    closed: cause(
      by('faults'),
      'The connection was lost, and the rest passes for the whole.',
      ALL_OR_NOTHING,
    ),
    'expired-cursor': cause(
      by('faults'),
      'An expired cursor is taken for the end.',
      RESTART,
      SPEC.fetchesAgain,
    ),
    'altered-cursor': alteredCursor,
    cycle: effect(
      by('no-end'),
      'The pages form a cycle, and the walk stops silently short of an item.',
      BOUND,
    ),
    'cycle-unreported': mild(
      seen('no-end'),
      'The pages form a cycle; every item is listed, but nothing says so.',
      BOUND,
    ),
    endless: effect(
      by('no-end'),
      'The list has no end, and a part of it passes for the whole.',
      BOUND,
    ),
    'never-asked': cause(seen(), 'The list was never requested.', 'List what the server declares.'),
    'earlier-page': cause(
      by('pages', 'two-pages'),
      'Each page seems to replace the items before it.',
      REPLACE,
    ),
    'odd-name': cause(
      by('odd-name'),
      'An item is lost for its name, or to one with a similar name.',
      BY_LOOKUP,
    ),
    'bad-schema': cause(
      by('other-definitions'),
      'One bad definition takes sound tools with it.',
      ISOLATE,
    ),
    'server-left-out': cause(
      seen(),
      'A failed server is left out without a sound.',
      'Report the failure; an adapter does so with `{ entries, incomplete: true }`.',
    ),
    'upstream-left-out': mild(
      seen(),
      'A gateway leaves a failed server out, and its clients cannot tell.',
      'Keep the last good list of that server, or fail the request.',
    ),
    'same-name': cause(
      by('neighbours'),
      "An item is lost to another server's item of the same name.",
      BY_LOOKUP,
      SPEC.disambiguates,
    ),
    'broken-neighbour': cause(
      seen('neighbours'),
      "One failed server takes another's items with it.",
      PER_SERVER,
    ),
    other,
  },
  'catalog-refused': {
    'several-pages': cause(
      by('pages', 'two-pages'),
      'A list of more than one page is refused.',
      FOLLOW,
      SPEC.paginates,
    ),
    'empty-cursor': cause(
      by('empty-cursor', 'empty-cursor'),
      'The cursor "" is refused.',
      FOLLOW,
      SPEC.onlyPresenceCounts,
      SPEC.paginates,
    ),
    'odd-cursor': cause(
      by('odd-cursor'),
      'A cursor is refused for what it looks like.',
      FOLLOW,
      SPEC.opaqueCursor,
    ),
    'empty-page': cause(
      by('empty-page'),
      'A page without items is refused.',
      FOLLOW,
      SPEC.paginates,
    ),
    'repeated-cursor': mild(
      by('repeated-cursor'),
      'A repeated cursor is taken for a loop, with more to come.',
      FOLLOW,
      SPEC.onlyPresenceCounts,
      SPEC.paginates,
    ),
    'size-limit': mild(
      by('size'),
      'The client refuses the catalog for its size, openly.',
      'Raise the bound if users need more.',
    ),
    'altered-cursor': alteredCursor,
    'undeclared-list': cause(
      by('missing-list'),
      'The client asks for a list that the server did not declare, and fails on the error.',
      "Check the server's capabilities first.",
      SPEC.mustKeepToCapabilities,
      SPEC.shouldKeepToCapabilities,
    ),
    'no-templates': mild(
      by('missing-list'),
      'A server with only one of resources and templates is refused.',
      'Read -32601 on either list as an empty list.',
    ),
    'odd-name': cause(
      by('odd-name'),
      'A legal name, or a pair of similar ones, is refused.',
      BY_LOOKUP,
    ),
    'same-name': cause(
      by('neighbours'),
      'Two servers with an item of the same name are refused.',
      BY_LOOKUP,
      SPEC.disambiguates,
    ),
    'after-earlier-walks': cause(
      by('reload'),
      'A list that a new connection takes is refused after earlier walks.',
      'Keep the counters and the cursors seen for each walk apart.',
    ),
    'overlapping-walks': mild(
      seen(),
      'Of two reloads at once, one throws.',
      'Let the older one wait for the newer, and give both its result.',
    ),
    'shared-id': cause(by('shared-id'), 'Two schemas with one `$id` are refused.', ISOLATE),
    dialect: cause(
      by('dialect', 'dialect-2020-12'),
      'A 2020-12 schema is refused.',
      BY_DIALECT,
      SPEC.honoursDialect,
    ),
    'optional-dialect': mild(
      by('dialect'),
      'A schema in an optional dialect is refused.',
      BY_DIALECT,
    ),
    'broken-neighbour': cause(
      by('neighbours'),
      'One failed server makes the others unusable.',
      PER_SERVER,
    ),
    other,
  },
  'catalog-duplicated': {
    'served-twice': cause(
      seen(),
      'The server has one name twice, and both are listed.',
      'Refuse the catalog, or keep one definition.',
    ),
    cycle: effect(
      by('no-end'),
      'The pages form a cycle, and one is added again before the walk stops.',
      BOUND,
    ),
    'repeated-walk': cause(
      plainly('item-added', 'expired-cursor', 'page-fails-once', 'mid-walk-insertion-live'),
      'A second walk, or a restart, adds to what the first gathered.',
      REPLACE,
    ),
    other,
  },
  'catalog-phantom': {
    'malformed-page': cause(
      by('faults'),
      'What a malformed page holds is taken for items.',
      'Check the shape of each page, and throw on a bad one.',
    ),
    'never-served': cause(
      seen(),
      'The entry comes from elsewhere: another connection, a cache or the client itself.',
      'Keep one registry for each server. If the client has built-in tools, filter them out in the adapter.',
    ),
  },
  'catalog-mixed': {
    'ignored-notification': after(
      ['catalog-stale/ignored-notification', 'catalog-stale/during-walk', ...DROPS],
      cause(seen(), 'The walk went on after `list_changed`, across two versions.', RESTART),
    ),
    'unordered-notification': mild(
      seen(),
      'The walk crossed two versions; on this wire `list_changed` may have come too late.',
      RESTART,
    ),
    'joined-walks': after(
      MERGES,
      cause(
        seen(),
        'Pages from before an expired cursor are joined to the new walk.',
        RESTART,
        SPEC.fetchesAgain,
      ),
    ),
    leftover: after(
      ['catalog-duplicated/repeated-walk'],
      cause(
        plainly('item-renamed'),
        'A new walk is merged into the old list, so old entries stay.',
        REPLACE,
      ),
    ),
  },
  'catalog-stale': {
    'ignored-notification': cause(
      plainly('item-added', 'change-within-ttl'),
      '`list_changed` causes no new walk.',
      'List again after `list_changed`.',
    ),
    'during-walk': cause(
      by('overlap'),
      'A `list_changed` that arrives during a walk is lost.',
      'Mark the list as dirty, and walk once more when the running walk ends.',
    ),
    overtaken: cause(
      by('overlap'),
      'A late reply of an older walk replaces a newer list.',
      'Number the walks, and publish only the latest.',
    ),
    'after-failure': cause(
      by('faults'),
      'After one failed walk the client stops reloading.',
      'Clear the pending walk when it fails, too.',
    ),
    'not-applied': after(
      MERGES,
      cause(
        plainly('item-added', 'item-removed', 'silent-change-then-refresh'),
        'The new version is fetched, but the old one stays in use.',
        REPLACE,
      ),
    ),
    'edit-not-applied': cause(
      by('same-names'),
      'Definitions that changed under the same names are not taken over.',
      REPLACE,
    ),
    'later-change': after(
      [...MERGES, 'catalog-stale/after-failure', 'catalog-stale/during-walk'],
      cause(
        by('earlier-changes'),
        'A change is lost that comes after another.',
        'Reload after every `list_changed`; a throttle needs a trailing run.',
      ),
    ),
    'size-limit': after(
      DROPS,
      mild(
        by('size'),
        'The new version is past a bound of the client, so the old one stays in use.',
        'Raise the bound if users need more.',
      ),
    ),
    slow: mild(
      seen('notification'),
      'A change shows only after a long delay.',
      'Reload within a few seconds of `list_changed`.',
    ),
    'refresh-cached': cause(
      seen(),
      'An explicit refresh is answered from the cache.',
      'Let a refresh reach the server.',
    ),
    'ttl-expired': cause(
      seen(),
      'A page stays in use after its `ttlMs`.',
      'Fetch again on the first use after any page expires.',
      SPEC.fetchesAgain,
    ),
    other,
  },
  'cursor-altered': {
    'null-cursor': cause(
      seen(),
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
    endless: cause(seen(), 'The client follows new cursors without limit.', BOUND),
    cycle: cause(seen(), 'The client goes round a cycle of pages without limit.', BOUND),
    retries: cause(
      seen(),
      'The client retries a failed request without limit.',
      'Bound the retries, then throw.',
    ),
    restarts: cause(seen(), 'The client keeps asking for the first page.', ECHO),
    other: cause(seen(), 'The client repeats a request without limit.', BOUND),
  },
  'partial-exposed': {
    'mid-walk': cause(seen(), 'Pages become visible one by one, before the walk ends.', REPLACE),
    cleared: after(['partial-exposed/mid-walk'], {
      ...cause(seen(), 'The list is emptied before its replacement is there.', REPLACE),
      mild: MODERN,
    }),
    'failed-refresh': after(
      ['partial-exposed/mid-walk', 'partial-exposed/cleared', 'catalog-incomplete'],
      cause(
        seen(),
        'A failed walk leaves a part, or nothing, in place of the last good list.',
        REPLACE,
      ),
    ),
  },
  'definition-altered': {
    'input-schema': cause(
      seen(),
      'The `inputSchema` is rewritten.',
      'Keep it as served. If the client means to rewrite it, leave it out of the entry.',
    ),
    'output-schema': cause(
      seen(),
      'The `outputSchema` is rewritten.',
      'Keep it as served. If the client means to rewrite it, leave it out of the entry.',
    ),
    'other-definition': cause(
      seen(),
      'The entry has the schema of another tool or version.',
      TOGETHER,
    ),
  },
  'invalid-output-accepted': {
    'never-validated': unvalidated(
      plainly('wrong-type-result'),
      'Results are not validated at all.',
      'Validate `structuredContent` against `outputSchema`.',
    ),
    'earlier-page': unvalidated(
      by('pages', 'two-pages'),
      'Only tools of the last page are validated: each page seems to replace the validators before it.',
      TOGETHER,
    ),
    'later-page': unvalidated(
      by('pages', 'two-pages'),
      'Only tools of the first page are validated.',
      TOGETHER,
    ),
    'after-notification': unvalidated(
      by('overlap', 'call-after-notification'),
      '`list_changed` drops the validators, and calls go unchecked until the next walk.',
      'Keep the validators until their replacements are there.',
    ),
    'after-single-page': unvalidated(
      by('single-page'),
      'Fetching one page drops the validators of the others.',
      'Leave the registry alone when one page is fetched.',
    ),
    'after-failed-refresh': after(
      ['invalid-output-accepted/after-notification', 'valid-output-rejected/after-failed-refresh'],
      unvalidated(
        by('reload'),
        'A failed reload keeps the list but loses its validators.',
        TOGETHER,
      ),
    ),
    'after-refresh': unvalidated(
      by('reload', 'item-added'),
      'Tools from a reload get no validator.',
      TOGETHER,
    ),
    'stale-validator': after(
      SHARES_VALIDATORS,
      unvalidated(by('edit', 'schema-retyped'), staleValidator, TOGETHER),
    ),
    'shared-id': unvalidated(by('shared-id'), sharedId, ISOLATE),
    'duplicate-name': unvalidated(by('namesakes'), duplicateName, TOGETHER),
    'wrong-validator': unvalidated(by('company', 'one-page', 'two-pages'), wrongValidator, ISOLATE),
    'odd-name': unvalidated(
      by('odd-name'),
      "The validator is lost for the tool's name.",
      BY_LOOKUP,
    ),
    'many-tools': unvalidated(
      by('size'),
      'Validators seem to fall out of a cache of limited size.',
      'Compile again on a miss; never skip validation.',
    ),
    'beside-bad-schema': unvalidated(
      by('other-definitions'),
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
    constraint: after(
      STAYS_ON_TOP,
      unvalidated(
        by('probes', 'near-miss-results', 'one-item'),
        'Types are checked, but not this keyword.',
        STRICT,
      ),
    ),
    nested: unvalidated(
      by('probes', 'nested-fault'),
      'Only the top level of the result is checked.',
      STRICT,
    ),
    reference: unvalidated(by('reference'), 'A `$ref` is not followed.', STRICT),
    'no-structured-content': cause(
      NEAR_MISS,
      'A result without `structuredContent` skips validation.',
      'Reject it unless `isError` is set.',
    ),
    'non-object': unvalidated(
      by('definitions'),
      'A result or schema that is not an object skips validation.',
      STRICT,
    ),
    dialect: after(
      STAYS_ON_TOP,
      unvalidated(
        by('dialect', 'dialect-2020-12'),
        'The schema is read in another dialect than its own.',
        BY_DIALECT,
      ),
    ),
    'optional-dialect': mild(
      by('dialect'),
      'A schema in an optional dialect is not enforced.',
      BY_DIALECT,
      SPEC.honoursDialect,
    ),
    'uncompilable-schema': mild(
      seen('definitions'),
      'The schema cannot compile, and results pass unchecked.',
      'Leave the tool out, or reject its calls.',
    ),
    other: { ...other, requirements: [SPEC.validates] },
  },
  'valid-output-rejected': {
    'wrong-validator': cause(by('company', 'one-page', 'two-pages'), wrongValidator, ISOLATE),
    'stale-validator': after(
      SHARES_VALIDATORS,
      cause(by('edit', 'schema-retyped'), staleValidator, TOGETHER),
    ),
    'after-failed-refresh': cause(
      by('reload'),
      'A failed reload keeps the list but swaps its validators.',
      TOGETHER,
    ),
    'shared-id': cause(by('shared-id'), sharedId, ISOLATE),
    'duplicate-name': cause(by('namesakes'), duplicateName, TOGETHER),
    'odd-name': cause(by('odd-name'), "The tool's name leads to the wrong validator.", BY_LOOKUP),
    'no-schema': cause(
      by('definitions'),
      'A tool without an `outputSchema` is held to one.',
      'Validate only where there is a schema.',
    ),
    'odd-value': cause(
      by('probes'),
      'A valid value such as 0, "", false or null is taken for a missing one.',
      STRICT,
    ),
    'error-result': cause(
      seen(),
      'An `isError` result is held to the schema of a success.',
      'Pass error results on without validation.',
    ),
    dialect: cause(
      by('dialect', 'dialect-2020-12'),
      'The schema is read in another dialect than its own.',
      BY_DIALECT,
      SPEC.honoursDialect,
    ),
    'optional-dialect': mild(
      by('dialect'),
      'Results under a schema in an optional dialect are rejected.',
      BY_DIALECT,
    ),
    other,
  },
  'tool-uncallable': {
    'earlier-page': cause(
      by('pages', 'two-pages'),
      'Only tools of the last page can be called.',
      TOGETHER,
    ),
    'later-page': cause(
      by('pages', 'two-pages'),
      'Only tools of the first page can be called.',
      TOGETHER,
    ),
    'after-refresh': cause(
      by('reload', 'item-added'),
      'Calls are dispatched from an older list than the one shown.',
      TOGETHER,
    ),
    'odd-name': cause(
      by('odd-name'),
      'The tool cannot be found by the name that it is listed under.',
      BY_LOOKUP,
    ),
    'shared-id': cause(
      by('shared-id'),
      'The second schema with one `$id` fails to compile.',
      ISOLATE,
    ),
    'stale-validator': after(
      SHARES_VALIDATORS,
      effect(
        by('edit'),
        'The arguments seem to be held to the schema of an earlier version of the tool.',
        TOGETHER,
      ),
    ),
    'wrong-validator': effect(
      by('company'),
      'The arguments seem to be held to the schema of another tool.',
      ISOLATE,
    ),
    dialect: cause(
      by('dialect', 'dialect-2020-12'),
      'A tool with a 2020-12 schema cannot be called.',
      BY_DIALECT,
      SPEC.honoursDialect,
    ),
    'optional-dialect': mild(
      by('dialect'),
      'A tool with a schema in an optional dialect cannot be called.',
      BY_DIALECT,
    ),
    'not-sent': cause(
      seen(),
      'The call resolves without reaching the server.',
      'Send the call, and await it in the adapter.',
    ),
    other,
  },
  'call-misrouted': {
    'wrong-tool': cause(
      seen(),
      'The name is changed on the way, or shared with another tool.',
      BY_LOOKUP,
    ),
    'wrong-server': cause(
      seen(),
      'The call goes to another server than the one that listed the tool.',
      BY_LOOKUP,
    ),
  },
  'tool-metadata-lost': {
    task: {
      ...cause(
        seen('pages'),
        'A tool that requires a task is called without one.',
        'Call it as a task or refuse it, whatever page it came on.',
        SPEC.callsAsTask,
      ),
      bindsIfTwinPasses: true,
    },
    'invalid-header': mild(
      seen(),
      'A tool with an invalid `x-mcp-header` is listed.',
      'Over HTTP, leave such a tool out.',
      SPEC.mirrorsHeaders,
    ),
    header: cause(
      seen(),
      'An `x-mcp-header` argument is not mirrored in its header.',
      'Keep the header annotations of every page.',
      SPEC.mirrorsHeaders,
    ),
  },
  'invalid-input-sent': {
    unchecked: cause(
      seen(),
      'Arguments are not checked before sending.',
      'Validate them against `inputSchema`.',
    ),
  },
  'unlisted-tool-callable': {
    'never-listed': cause(
      plainly('unlisted-name'),
      'Any name is sent on, and its result passes unchecked.',
      'Refuse names that are not in the registry.',
    ),
    removed: cause(seen(), 'A tool that has left the list can still be called.', TOGETHER),
  },
  'relist-storm': {
    burst: cause(
      seen(),
      'Each notification starts a walk of its own.',
      'Run one walk at a time, and at most one more after it.',
    ),
  },
  'client-hung': {
    'after-notification': cause(
      by('notification'),
      'The client stops after `list_changed`: it may be waiting for a reply inside its receive loop.',
      'Reload outside the receive loop.',
    ),
    'after-failure': cause(
      by('faults'),
      'A failed request or a closed connection leaves the caller waiting.',
      'Reject pending requests on an error or a close.',
    ),
    'large-frame': cause(
      by('size'),
      'The client stops reading at a large message.',
      'Read lines of any length, or fail the request.',
    ),
    spinning: cause(
      seen(),
      'The client blocks its event loop.',
      'Look for a loop that never waits for I/O or a timer.',
    ),
    'on-close': cause(
      seen(),
      '`close` never returns.',
      'Do not wait for pending requests when closing.',
    ),
    other,
  },
  'client-crashed': {
    'uncaught-error': cause(
      seen(),
      'An error escaped from a callback or a promise that nobody awaits.',
      'Catch the errors of background work, such as a reload after `list_changed`.',
    ),
    exit: cause(seen(), "The client's process ended.", 'Report errors to the caller instead.'),
  },
} satisfies Record<RuleId, Record<string, Cause>>;

export type CauseOf<Rule extends RuleId> = Rule extends RuleId
  ? Extract<keyof (typeof CAUSES)[Rule], string>
  : never;
