import { onTestFinished } from 'vitest';
import { loadSdk, type Generation } from '#adapters';
import type { Scenario } from '#model';
import { Registry, type RegistryOptions } from '#registry';
import { fakeServer } from '#server';

export interface Setup {
  generation?: Generation;
  modern?: boolean;
  http?: boolean;
}

export const SETUPS: [string, Setup][] = [
  ['SDK v1', { generation: 'v1' }],
  ['SDK v2', { generation: 'v2' }],
  ['SDK v2 on 2026-07-28', { modern: true }],
];

/** A registry over a real SDK client that is connected to a fake server. */
export async function open(scenario: Scenario, options: RegistryOptions = {}, setup: Setup = {}) {
  const sdk = await loadSdk(setup.modern ? 'v2' : setup.generation);
  const fake = fakeServer(scenario);
  const negotiation = setup.modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const client = new sdk.Client({ name: 'test', version: '1' }, { ...negotiation });
  await client.connect(
    setup.http
      ? new sdk.StreamableHTTPClientTransport(new URL(await fake.url()))
      : fake.transport(),
  );
  const registry = new Registry(client, { backoffMs: 0, onExcluded() {}, ...options });
  onTestFinished(async () => {
    await registry.close();
    await client.close();
    await fake.close();
  });
  const calls = () => fake.history.filter((event) => event.type === 'call');
  return { fake, client, registry, calls };
}

/** `accepted`, or the reason of the registry's error. Any other error is passed on as it is. */
export const outcome = (call: Promise<unknown>) =>
  call.then(
    () => 'accepted',
    (error) => error.reason ?? error,
  );

export const names = (entries: { name: string }[]) => entries.map(({ name }) => name);

/** One page for each group of names. */
export const pages = (...groups: string[][]) => ({ pages: groups.map((items) => ({ items })) });

export const tool = (name: string, outputSchema?: unknown, inputSchema: object = {}) => ({
  name,
  inputSchema: { type: 'object', ...inputSchema },
  outputSchema,
});

export const valueOf = (schema: unknown) => ({ type: 'object', properties: { value: schema } });

export const returning = (value: unknown) => ({ structuredContent: { value } });
