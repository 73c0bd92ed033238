// Fuzzes the real SDK under a correct pagination loop, and then the same SDK behind the registry.
import { check, failed, renderFinding, renderTerminal } from 'pagewalk';
import { builtInClient } from 'pagewalk/adapters';

const EVICTION = 'invalid-output-accepted/earlier-page';
const plan = { corpus: false, runs: 40 };

const sdk = await check(await builtInClient('sdk'), plan);
const eviction = sdk.findings.filter(({ id }) => id === EVICTION);
console.log(`1. ${sdk.client.name} under a correct loop, ${plan.runs} generated cases\n`);
console.log(eviction.map((finding) => renderFinding(finding)).join('\n'));
const others = sdk.findings.filter(({ id }) => id !== EVICTION).map(({ id }) => id);
console.log(`\nAlso found: ${others.join(', ')}\n`);

const registry = await check(await builtInClient('registry'), plan);
console.log('2. The same SDK behind pagewalk/registry, on the same cases\n');
console.log(renderTerminal(registry));

process.exitCode = eviction.length > 0 && !failed(registry) ? 0 : 1;
