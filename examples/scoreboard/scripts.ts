// Confirms the findings for which `pagewalk repro` writes no file. Each check watches the client
// against fake servers, without the driver or the judge. It exits 1 if it sees the fault.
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

/** Each also runs a control, so that a client that fails at everything confirms nothing. */
const CHECKS: Record<string, { fault: string; shows(): Promise<boolean> }> = {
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
