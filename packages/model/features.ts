/**
 * What an experiment can take out of a scenario, the most specific first. `twin` describes the
 * scenario without it. Findings that need features of one `family` are one problem.
 */
export const FEATURES = {
  'missing-list': { twin: 'on a server that has every list' },
  neighbours: { twin: 'beside plain neighbours' },
  spelling: { twin: 'with each reply in one plain piece' },
  faults: { twin: "without the server's faults" },
  'single-page': { twin: 'without the page that is fetched by itself' },
  overlap: { twin: 'if each change comes while the client is at rest, and is then listed' },
  'empty-cursor': { twin: 'with a plain cursor in place of ""', family: 'cursor' },
  'malformed-cursor': { twin: 'if every cursor is a string', family: 'cursor' },
  'no-end': { twin: 'if the list has an end', family: 'size' },
  'repeated-cursor': { twin: 'if no cursor comes twice' },
  'odd-cursor': { twin: 'with plain cursors', family: 'cursor' },
  'empty-page': { twin: 'with an item on each page' },
  'short-page': { twin: 'with pages of equal length' },
  namesakes: { twin: 'if no item comes twice' },
  'odd-name': { twin: 'with plain names' },
  'shared-id': { twin: 'without `$id`' },
  dialect: { twin: 'without `$schema` and the keywords that differ between dialects' },
  reference: { twin: 'with each `$ref` written out' },
  edit: { twin: 'if a definition stays the same from one version to the next' },
  'same-names': { twin: 'if the change also adds an item', family: 'edit' },
  'other-definitions': { twin: 'if the other definitions are plain' },
  definitions: { twin: 'with plain definitions' },
  'earlier-changes': { twin: 'without the changes before the last' },
  notification: { twin: 'if no change is announced', family: 'reload' },
  reload: { twin: 'if the list is read only once' },
  size: { twin: 'with at most two pages and two or three items' },
  pages: { twin: 'with the same items on one page' },
  company: { twin: 'if the tool is the only one' },
  probes: { twin: 'with only a plain valid result and one of the wrong type' },
} satisfies Record<string, { twin: string; family?: string }>;

export type Feature = keyof typeof FEATURES;
export const FEATURE_IDS = Object.keys(FEATURES) as Feature[];

/** A name that a sanitiser, a prefix or a plain object may get wrong. */
export function isOddName(name: unknown): boolean {
  if (typeof name !== 'string') return false;
  return !/^[a-z][a-z\d_]{0,47}$/.test(name) || name.includes('__') || name in Object.prototype;
}

/** Any cursor but a short word with a number in it, such as `p2` or `page-2`. */
export function isOddCursor(cursor: unknown): boolean {
  return typeof cursor === 'string' && cursor !== '' && !/^[a-z][a-z\d-]{0,20}\d_*$/.test(cursor);
}
