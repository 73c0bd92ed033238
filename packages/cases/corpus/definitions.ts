import { LAST_LEGACY, MODERN, type ProbeKind, type Needs } from '#model';
import { ODD_NAMES } from '../oddities.js';
import { tool, type ToolKind } from '../tools.js';
import { LIST, pages, template, toolsOnly, type CaseTemplate } from './template.js';

/** One page, so that a client which loses earlier pages does not hide what it does with these. */
function among(
  name: string,
  description: string,
  kinds: ToolKind[],
  needs: Needs = {},
): CaseTemplate {
  const tools = kinds.map((kind, index) => tool(`tool_${index + 2}`, kind));
  return template(name, description, pages(['tool_1', ...tools, 'tool_9']), {
    ...toolsOnly,
    needs,
  });
}

function probed(
  name: string,
  description: string,
  kind: ToolKind,
  probes: ProbeKind[],
): CaseTemplate {
  return template(
    name,
    description,
    { ...pages([tool('tool_a', kind)]), steps: [LIST, { do: 'call', probes }] },
    toolsOnly,
  );
}

export const DEFINITIONS: CaseTemplate[] = [
  template('duplicate-on-one-page', 'One page has the same item twice.', pages('aba')),
  template('duplicate-across-pages', 'Two pages have the same item.', pages('ab', 'ac')),
  template(
    'duplicate-with-two-schemas',
    'Two tools have one name and different schemas.',
    pages([tool('tool_a', 'integer'), tool('tool_a', 'string')]),
    toolsOnly,
  ),
  ...Object.entries(ODD_NAMES).map(([kind, names]) =>
    template(
      `${kind}-names`,
      `Legal names such as ${names.map((name) => name.slice(0, 20)).join(', ')}.`,
      pages(names),
    ),
  ),
  among('shared-id', 'Two different schemas have the same $id.', [
    'shared-id-integer',
    'shared-id-string',
  ]),
  among('local-references', 'A schema has a $ref into its own $defs.', ['reference']),
  among('dialect-2020-12', 'Schemas use prefixItems, with and without $schema.', [
    '2020-12',
    'declared-2020-12',
    'tuple',
  ]),
  among('dialect-draft-07', 'A schema declares draft-07 and uses its tuples.', ['draft-07']),
  among('uncompilable-schema', 'One schema among sound ones has a $ref to nothing.', [
    'uncompilable',
  ]),
  among('malformed-tool', 'One inputSchema among sound ones is not for an object.', [
    'non-object-input',
  ]),
  among('boolean-schema', 'A property has the schema `true`.', ['boolean-property']),
  among('keywords-as-properties', 'Properties are named title, description, default and type.', [
    'keyword-names',
  ]),
  among('required-with-default', 'A required property has a default.', ['defaults']),
  among(
    'nested-header-parameter',
    'An argument inside an object is mirrored in a header.',
    ['nested-header'],
    { since: MODERN },
  ),
  among('tool-without-schema', 'A tool has no outputSchema.', ['schemaless']),
  among(
    'non-object-output',
    'Results are an array and a number.',
    ['array-output', 'scalar-output'],
    { since: MODERN },
  ),
  among('bad-header-annotation', 'An x-mcp-header stands on a number.', ['bad-header'], {
    since: MODERN,
  }),
  template(
    'task-only-tool',
    'A tool on page one requires a task.',
    pages([tool('tool_a', 'task-only')], 'b'),
    { ...toolsOnly, needs: { since: LAST_LEGACY, until: LAST_LEGACY } },
  ),
  template(
    'header-parameter',
    'A tool on page one mirrors an argument in a header.',
    pages([tool('tool_a', 'header')], 'b'),
    { ...toolsOnly, needs: { since: MODERN } },
  ),
  probed('wrong-type-result', 'A result has a string for an integer.', 'integer', [
    'valid',
    'wrong-type',
  ]),
  probed(
    'near-miss-results',
    'Results that a coercing, stripping or lax validator lets through.',
    'narrow',
    [
      'valid',
      'wrong-type',
      'coercible',
      'extra-field',
      'missing-field',
      'constraint',
      'no-structured-content',
    ],
  ),
  probed('nested-fault', 'The fault lies inside an array of objects.', 'nested', [
    'valid',
    'wrong-type',
    'nested',
  ]),
  probed('odd-valid-results', 'Valid results made of 0, "", false and null.', 'optional', [
    'valid',
    'odd-valid',
  ]),
  probed('error-results', 'isError, with and without a payload.', 'integer', [
    'valid',
    'error',
    'error-with-payload',
  ]),
  probed('invalid-arguments', 'The arguments break the inputSchema.', 'required-input', [
    'valid',
    'invalid-input',
  ]),
  probed('unlisted-name', 'A name that was never listed is called.', 'integer', [
    'valid',
    'unlisted',
  ]),
  template(
    'calls-in-reverse',
    'The last tool is called first, and invalid results come before valid ones.',
    { ...pages('ab', 'c'), steps: [LIST, { do: 'call', reverse: true }] },
    toolsOnly,
  ),
];
