import { explain, type Finding, type Report } from '#model';
import { basisText } from '../summary.js';
import { safeText } from '../text.js';
import { catalogCode } from './catalog.js';
import { checkOf } from './checks.js';
import { clientCode, sdkImports, sdkOf, type Sdk } from './client.js';
import { lines, type Code } from './code.js';
import { helpersFor } from './helpers.js';
import { plotOf, versionsIn, type Plot } from './plot.js';
import { serverCode } from './server.js';
import { stepsCode } from './steps.js';
import { wireCode, wireImports } from './wires.js';

function header(finding: Finding, client: Report['client'], sdk: Sdk | undefined): Code {
  const install = sdk && `npm install ${sdk.package}${sdk.version ? `@${sdk.version}` : ''}`;
  const text = [
    `${finding.id} (${basisText(finding.basis)}), found in ${client.name}.`,
    finding.message,
    explain(finding.id)?.diagnosis ?? '',
    '',
    `${install ? `After \`${install}\`,` : 'Put your client in connect() below, then'} run this file with node.`,
    'It exits 1 while the fault is there, 0 once it is gone, and 2 if it could test nothing.',
  ];
  return text.map((line) => `// ${safeText(line)}`.trimEnd());
}

/** The SDK renames nothing, so its entries need no look-up by marker. */
function namingHelpers(plot: Plot, sdk: Sdk | undefined): Record<string, string> {
  if (sdk)
    return { nameOf: 'const nameOf = (entry) => entry.uri ?? entry.uriTemplate ?? entry.name;' };
  const versions = versionsIn(plot, plot.list).map(({ name }) => `...${name}`);
  return {
    everyItem: `const everyItem = [${versions.join(', ')}].flatMap((page) => page.${plot.list});`,
  };
}

/** A host always gets its neighbours. Unless the fault is about one, the file does without. */
function withoutBystanders(finding: Finding): Finding {
  const isOurs = (line: Finding['trace'][number]): boolean =>
    !('server' in line) || line.server === 0;
  const crossesServers = /\/(foreign|wrong-server|same-name|broken-neighbour|.*-left-out)$/.test(
    finding.id,
  );
  if (crossesServers || finding.trace.some((line) => line.fault && !isOurs(line))) return finding;
  return { ...finding, trace: finding.trace.filter(isOurs) };
}

/**
 * One .mjs file that shows a finding without pagewalk: it exits 1 while the fault is there, and 0
 * once it is gone. Throws a `UsageError` for a finding that such a file could misjudge.
 */
export function renderRepro(finding: Finding, client: Report['client']): string {
  const plot = plotOf(withoutBystanders(finding), client);
  const sdk = sdkOf(client);
  const check = checkOf(plot);
  const server = lines(serverCode(plot, check), wireCode(plot));
  const steps = lines(stepsCode(plot, check));
  const uses = new Set([...steps.matchAll(/\bclient\??\.(\w+)\(/g)].map(([, name = '']) => name));
  const imports = [
    wireImports(plot),
    /\bsleep\(/.test(server + steps) &&
      "import { setTimeout as sleep } from 'node:timers/promises';",
    steps.includes('isDeepStrictEqual') && "import { isDeepStrictEqual } from 'node:util';",
    sdk && sdkImports(sdk, plot),
  ];
  const parts = [
    [header(finding, client, sdk), imports],
    clientCode(plot, sdk, uses),
    catalogCode(plot),
    server,
    helpersFor(server + steps, namingHelpers(plot, sdk)),
    steps,
  ];
  return `${parts.map((part) => lines(part)).join('\n\n')}\n`;
}
