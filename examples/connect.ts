import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { FakeServer, Wire } from 'pagewalk';
import { onTestFinished } from 'vitest';

export interface Route {
  wire: Wire;
  /** `modern` is 2026-07-28. */
  era: 'legacy' | 'modern';
}

export const ROUTES: Route[] = [
  { wire: 'memory', era: 'legacy' },
  { wire: 'http', era: 'legacy' },
  { wire: 'sse', era: 'legacy' },
  { wire: 'stdio', era: 'legacy' },
  { wire: 'memory', era: 'modern' },
  { wire: 'http', era: 'modern' },
  { wire: 'stdio', era: 'modern' },
];

async function transportTo(fake: FakeServer, wire: Wire) {
  if (wire === 'http') return new v2.StreamableHTTPClientTransport(new URL(await fake.url()));
  if (wire === 'sse') return new v2.SSEClientTransport(new URL(await fake.sse()));
  return wire === 'stdio' ? new StdioClientTransport(await fake.stdio()) : fake.transport();
}

/** Connects a client of SDK v2 that is closed when the test ends. */
export async function connectOver({ wire, era }: Route, fake: FakeServer): Promise<v2.Client> {
  const client = new v2.Client(
    { name: 'example', version: '1.0.0' },
    {
      capabilities: { elicitation: {}, roots: {}, sampling: {} },
      ...(era === 'modern' && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  );
  onTestFinished(() => client.close());
  await client.connect((await transportTo(fake, wire)) as v2.Transport);
  return client;
}
