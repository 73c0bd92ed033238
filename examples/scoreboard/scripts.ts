// Confirms the findings that `pagewalk repro` cannot show. Each check watches the client
// against fake servers, without the driver or the judge. It exits 1 if it sees the fault.
import { setTimeout } from 'node:timers/promises';
import { fakeServer, paged, type Connection, type Scenario } from '../../dist/kit/index.js';
import client from './adapter.js';

const plain = (...names: string[]): Scenario => ({ tools: paged(names) });
const BROKEN: Scenario = {
  ...plain('b'),
  faults: [{ type: 'error', at: { page: 1 }, times: 'always' }],
};

function connect(server: Scenario, ...neighbours: Scenario[]): Promise<Connection> {
  return client.connect(
    fakeServer(server),
    neighbours.map((scenario) => fakeServer(scenario)),
  );
}

const throws = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => false,
    () => true,
  );
const refuses = async (server: Scenario, ...neighbours: Scenario[]): Promise<boolean> =>
  throws((await connect(server, ...neighbours)).list('tools'));

/** A check for a refusal runs a control first, so that refusing everything confirms nothing. */
const CHECKS: Record<string, { fault: string; shows(): Promise<boolean> }> = {
  // Its scenario races a long walk against a debounced reload; this waits for the reload instead.
  'catalog-incomplete/endless': {
    fault: 'after a change to a list without end, list() resolves with a part of it.',
    async shows() {
      const server = fakeServer(plain('old'));
      const connection = await client.connect(server, []);
      await connection.list('tools');
      server.change({ ...paged(['new']), endless: true });
      await setTimeout(2000);
      const entries = await connection.list('tools').catch(() => []);
      return Array.isArray(entries) && entries.some(({ name }) => name.endsWith('new'));
    },
  },
  'catalog-refused/broken-neighbour': {
    fault: 'a server is listed beside a sound one, but not beside one whose list fails.',
    shows: async () => !(await refuses(plain('a'), plain('b'))) && refuses(plain('a'), BROKEN),
  },
  'catalog-refused/same-name': {
    fault: 'two servers are listed together, but not if each has a tool of the same name.',
    shows: async () => !(await refuses(plain('a'), plain('b'))) && refuses(plain('a'), plain('a')),
  },
};

const check = CHECKS[process.argv[2] ?? ''];
const shown = await check?.shows();
if (shown) console.log(`FAULT: ${check?.fault}`);
else console.log(check ? 'The fault did not show.' : 'There is no script for this finding.');
process.exit(shown ? 1 : check ? 0 : 2);
