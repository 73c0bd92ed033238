// Repeats a default check of the SDK and counts the distinct reports. Run it beside some load.
import { check, renderJson } from 'pagewalk';
import { builtInClient } from 'pagewalk/adapters';

const runs = Number(process.argv[2] ?? 50);
const client = await builtInClient('sdk');
const reports = new Set<string>();
for (let run = 0; run < runs; run++) reports.add(renderJson(await check(client)));
console.log(`${runs} runs, ${reports.size} distinct report(s)`);
process.exitCode = reports.size === 1 ? 0 : 1;
