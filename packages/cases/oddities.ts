/** Legal cursors, by what a client might do to them. */
export const ODD_CURSORS = {
  'false-looking': ['0', 'null', 'false', 'undefined', 'None', '-1'],
  blank: [' ', ' padded ', 'line\n', '\ttab'],
  punctuated: ['opaque:/+==', 'a%2Fb%20c', 'a+b&c=d#e', '100%', '"\\<>\''],
  numeric: ['007', '1e3', '9007199254740993', '1.50'],
  json: ['{"offset": 2, "a": 1}', '[1, 2]', '"quoted"'],
  cased: ['MiXeD', 'UPPER'],
  'non-ascii': ['e\u0301tape', '\u212bngstro\u0308m-\ufb01n', '页面二🙂'],
  long: ['c'.repeat(300), `${'0123456789abcdef'.repeat(512)}=`],
} satisfies Record<string, string[]>;

/** Legal names, in groups that a map, a prefix or a sanitiser might lose or confuse. */
export const ODD_NAMES = {
  prototype: ['__proto__', 'constructor', 'toString'],
  separators: ['get.item', 'get-item', 'get_item'],
  prefixed: ['get-catalog-entity', 'server__tool', 'a.b.c'],
  cased: ['Search', 'search'],
  numeric: ['10', '2', '02'],
  long: [`${'n'.repeat(127)}a`, `${'n'.repeat(127)}b`],
} satisfies Record<string, string[]>;

export const NAME_PREFIXES = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'template',
} as const;

/** Far past the settle time, so that a change cannot show just because a page has expired. */
export const LONG_TTL_MS = 3_600_000;
