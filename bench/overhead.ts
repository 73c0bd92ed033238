import { Session } from 'node:inspector/promises';
import type { Profiler } from 'node:inspector';
import { builtInClient } from 'pagewalk/adapters';
import { corpusFor, generatedCases } from '../dist/cases/index.js';
import { localRunner } from '../dist/driver/index.js';
import { CASE_OPTIONS, within, type Row } from './measure.js';

type Owner = 'client' | 'kit';

function ownerOf({ url }: Profiler.ProfileNode['callFrame']): Owner | undefined {
  if (url.includes('/@modelcontextprotocol/') || url.includes('/dist/adapters/')) return 'client';
  return url.includes('/dist/') && !url.includes('/node_modules/') ? 'kit' : undefined;
}

/** Each sample goes to the innermost frame of the client or the kit; garbage collection to neither. */
function timeByOwner({
  nodes,
  samples = [],
  timeDeltas = [],
}: Profiler.Profile): Record<Owner, number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const owners = new Map<number, Owner | undefined>();
  const visit = (id: number, inherited: Owner | undefined): void => {
    const { callFrame, children = [] } = byId.get(id) as Profiler.ProfileNode;
    const owner = ownerOf(callFrame) ?? inherited;
    owners.set(id, owner);
    for (const child of children) visit(child, owner);
  };
  visit(nodes[0]?.id ?? 1, undefined);
  const time = { client: 0, kit: 0 };
  for (const [index, id] of samples.entries()) {
    const owner = owners.get(id);
    if (owner) time[owner] += (timeDeltas[index] ?? 0) / 1000;
  }
  return time;
}

/** The cases of a default run on the v2 SDK, under a sampling profiler. */
export async function overhead(): Promise<Row[]> {
  const runner = localRunner(await builtInClient('sdk-v2', {}));
  const target = { ...runner.client, revision: '2025-11-25', wire: 'memory' } as const;

  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  const generate = generatedCases(target, 1);
  for (const named of corpusFor(target)) await runner.run(named.scenario(), CASE_OPTIONS);
  for (let index = 0; index < 200; index++) await runner.run(generate(index), CASE_OPTIONS);
  const { client, kit } = timeByOwner((await session.post('Profiler.stop')).profile);
  session.disconnect();
  return [
    within(
      'a default run on the v2 SDK, against the time inside that client',
      client + kit,
      client,
      1.15,
    ),
  ];
}
