import type { CauseOf, ListKind, RuleId } from '#model';
import { corpus, type NamedCase } from './corpus/index.js';
import { ODD_NAMES } from './oddities.js';

/** The story on the first walk and on a refresh. */
const both = (...stories: string[]): string[] =>
  stories.flatMap((name) => [name, `${name}.refresh`]);

const ODD_NAME = both(...Object.keys(ODD_NAMES).map((kind) => `${kind}-names`));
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

/** By finding: the corpus cases that have its cause and as little else as can be. */
const WITNESSES: { [Rule in RuleId]?: Partial<Record<CauseOf<Rule>, string[]>> } = {
  'catalog-incomplete': {
    'first-page-only': ['two-pages'],
    'first-page-on-refresh': ['two-pages.refresh', 'page-added'],
    'empty-cursor': both('empty-cursor'),
    'short-page': both('uneven-pages'),
    'empty-page': EMPTY_PAGE,
    'repeated-cursor': both('constant-cursor', 'repeated-cursor', 'identical-empty-pages'),
    'earlier-page': both('two-pages'),
    'bad-schema': BAD_SCHEMA,
    'same-name': ['same-name-on-two-servers'],
  },
  'catalog-refused': {
    'several-pages': both('two-pages'),
    'empty-cursor': both('empty-cursor'),
    'empty-page': [...EMPTY_PAGE, ...both('empty-last-page', 'empty-catalog')],
    'shared-id': SHARED_ID,
    dialect: DIALECT,
    'odd-name': ODD_NAME,
    'same-name': ['same-name-on-two-servers'],
    'undeclared-list': ['no-capabilities'],
  },
  'catalog-duplicated': {
    'repeated-walk': ['item-added', 'expired-cursor', 'page-fails-once', 'mid-walk-insertion-live'],
  },
  'catalog-stale': {
    'ignored-notification': ['item-added'],
    'not-applied': ['item-added', 'item-removed', 'silent-change-then-refresh'],
    'edit-not-applied': ['item-edited', ...EDITS],
  },
  'catalog-mixed': { leftover: ['item-renamed'] },
  'invalid-output-accepted': {
    'never-validated': ['wrong-type-result'],
    'earlier-page': ['two-pages'],
    'later-page': ['two-pages'],
    'after-notification': ['call-after-notification', 'notification-in-flight'],
    'after-single-page': ['single-page-fetch'],
    'after-refresh': ['item-added'],
    'beside-bad-schema': BAD_SCHEMA,
    coerced: NEAR_MISS,
    'extra-field': NEAR_MISS,
    'missing-field': NEAR_MISS,
    constraint: NEAR_MISS,
    'no-structured-content': NEAR_MISS,
    nested: ['nested-fault'],
    'wrong-validator': ['one-page', 'two-pages'],
    'stale-validator': EDITS,
    'shared-id': SHARED_ID,
    'duplicate-name': NAMESAKE,
    reference: ['local-references'],
    'non-object': ['non-object-output'],
    dialect: DIALECT,
    'odd-name': ODD_NAME,
  },
  'valid-output-rejected': {
    'wrong-validator': ['one-page', 'two-pages'],
    'no-schema': ['tool-without-schema'],
    'stale-validator': EDITS,
    'shared-id': SHARED_ID,
    'duplicate-name': NAMESAKE,
    dialect: DIALECT,
    'odd-name': ODD_NAME,
  },
  'tool-uncallable': {
    'earlier-page': ['two-pages'],
    'later-page': ['two-pages'],
    'after-refresh': ['item-added', 'silent-change-then-refresh'],
    'shared-id': SHARED_ID,
    dialect: DIALECT,
    'odd-name': ODD_NAME,
  },
  'unlisted-tool-callable': { 'never-listed': ['unlisted-name'] },
  'client-hung': { 'after-notification': ['item-added', 'notification-in-flight'] },
};

export const WITNESS_NAMES: string[] = Object.values(WITNESSES).flatMap((causes) =>
  Object.values(causes).flat(),
);

/**
 * The cases that tell whether a cause alone is enough to make a client fail on this list, or
 * `undefined` if the cause needs no such proof.
 */
export function witnessesOf(rule: RuleId, cause: string, list: ListKind): NamedCase[] | undefined {
  const names = (WITNESSES[rule] as Record<string, string[]> | undefined)?.[cause];
  if (!names) return undefined;
  const applying = corpus().filter(({ lists }) => lists.includes(list));
  return names.flatMap((name) =>
    applying.filter((named) => named.name.replace('.other-lists', '') === name),
  );
}
