import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { check, fakeServer, paged, renderHtml, renderJson, type Scenario } from 'pagewalk';
import { Registry } from 'pagewalk/registry';
import { bareAdapter, walkAndCall } from './bare-client.js';
import { compare, within, type Row } from './measure.js';

const LARGE = 100_000;
const catalogOf = (tools: number): Scenario => ({ tools: paged(tools, { size: 10 }) });

const JOBS: Record<string, (scenario: Scenario) => Promise<void>> = {
  serve: (scenario) => walkAndCall(fakeServer(scenario).transport()),
  async 'probe, judge and report'(scenario) {
    const report = await check(bareAdapter, { scenarios: [scenario] });
    if (report.cases.pass !== 1) throw new Error('The case was not passed');
    renderJson(report);
    renderHtml(report);
  },
  async registry(scenario) {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(fakeServer(scenario).transport());
    const limits = {
      maxPages: LARGE,

      maxItems: LARGE,
      maxBytes: 2 ** 30,
      timeoutMs: 600_000,
    };
    await new Registry(client, limits).refresh('tools');
    await client.close();
  },
};

/** 100,000 tools in 10,000 pages, against ten runs of a tenth of that. */
export async function scale(name: string): Promise<Row[]> {
  const job = JOBS[name] as (scenario: Scenario) => Promise<void>;
  const tenth = catalogOf(LARGE / 10);
  const whole = catalogOf(LARGE);
  await job(whole);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  const { small, large } = await compare(
    {
      async small() {
        for (let run = 0; run < 10; run++) await job(tenth);
      },
      large: () => job(whole),
    },
    { rounds: name === 'registry' ? 1 : 3, repeats: 1 },
  );
  return [
    within(`cost per tool at 100,000 tools, against 10,000: ${name}`, large, small, 1.3),
    {
      what: `peak memory at 100,000 tools: ${name}`,
      figure: `${Math.round(megabytes)} MB`,
      goal: 'under 1 GB',
      met: megabytes < 1024,
    },
  ];
}
