import { LISTS, explain, headerParameters, needsTask, paged } from '#model';
import type { Finding, Item, Report } from '#model';
import { basisText, safeText } from '#report';
import { valuesOf } from '#values';
import { ASSERTIONS } from './assertions.js';
import { clientCode, sdkImports, sdkOf, type Sdk } from './client.js';
import { lines, literal, programFor, type Code } from './code.js';
import { record, recordServer, type Recording } from './recording.js';
import { TOOL_FUNCTION, serverCode } from './server.js';
import { stepsCode } from './steps.js';

function header({ finding, client }: Recording, sdk: Sdk | undefined): Code {
  const install = sdk && `npm install ${sdk.package}${sdk.version ? `@${sdk.version}` : ''}`;
  const text = [
    `${finding.id} (${basisText(finding)}), found in ${client.name}.`,
    finding.message,
    explain(finding.id)?.diagnosis ?? '',
    '',
    `${install ? `After \`${install}\`,` : 'Put your client in connect() below, then'} run this file with node.`,
    'It exits 1 while the fault is there, 0 once it is gone, and 2 if it could test nothing.',
  ];
  return text.map((line) => `// ${safeText(line)}`.trimEnd());
}

/** Whether a right client may leave a tool out of its list. */
function isOptional({ madeUp, definition }: Item): boolean {
  if (madeUp) return false;
  const { inputSchema = {}, outputSchema = {} } = definition;
  const compiles = valuesOf(inputSchema).compiles && valuesOf(outputSchema).compiles;
  return !compiles || needsTask(definition) || !headerParameters(definition);
}

function subjectCode({ finding, servers }: Recording): string {
  const { list } = finding.subject;
  const { method, identity } = LISTS[list];
  const optional = servers.flatMap(({ items }) => items.filter(isOptional));
  return `const subject = ${literal({ list, method, identity, optional: optional.map((item) => item.identity) })};`;
}

/**
 * One .mjs file that shows a finding without pagewalk: it exits 1 while the fault is there, and 0
 * once it is gone. Throws a `UsageError` for a finding that such a file could misjudge.
 */
export function renderRepro(finding: Finding, client: Report['client']): string {
  const recording = record(finding, client);
  const assertion = ASSERTIONS[finding.rule](recording);
  const sdk = sdkOf(client);
  const steps = lines(stepsCode(recording, assertion, !sdk));
  const connect = lines(clientCode(recording, sdk, steps));
  const script = { [finding.subject.list]: paged(['of_an_earlier_server']) };
  const data = lines(
    recording.servers.map((server) => serverCode(server)),
    assertion.meetsAnother &&
      serverCode(recordServer({ ...recording, script, steps: [] }), 'earlier'),
  );
  const { imports, declarations } = programFor(lines(connect, data, steps));
  const parts = [
    [header(recording, sdk), imports, sdk && sdkImports(sdk, client)],
    connect,
    ['// What the server says.', data.includes(' tool(') && TOOL_FUNCTION, data],
    [/\bsubject\./.test(lines(declarations, steps)) && subjectCode(recording), declarations],
    steps,
  ];
  return `${parts.map((part) => lines(part)).join('\n\n')}\n`;
}
