import { LIST_KINDS, type ClientUnderTest, type Connection, type Endpoint } from '#model';
import type { Route } from '../rpc/session.js';

export interface ClientClass {
  new (
    endpoint: Endpoint,
    route: Route,
    neighbours: Endpoint[],
  ): Connection & { connect(): Promise<void> };
  readonly neighbours?: number;
  /** Optional operations that the adapter does not offer. */
  readonly lacks?: readonly ('call' | 'peek' | 'refresh' | 'page')[];
}

/** The default route is memory, in the legacy era. */
export type Factory = (route?: Partial<Route>) => ClientUnderTest;

export function factoryOf(name: string, Class: ClientClass, home: Partial<Route> = {}): Factory {
  return (route) => ({
    name,
    lists: [...LIST_KINDS],
    neighbours: Class.neighbours ?? 0,
    async connect(server, neighbours) {
      const client = new Class(
        server,
        { wire: 'memory', era: 'legacy', ...home, ...route },
        neighbours,
      );
      try {
        await client.connect();
      } catch (error) {
        await client.close();
        throw error;
      }
      return Class.lacks ? without(client, Class.lacks) : client;
    },
  });
}

function without(client: Connection, lacks: readonly string[]): Connection {
  const kept = (['list', 'call', 'peek', 'refresh', 'page', 'close'] as const)
    .filter((op) => !lacks.includes(op))
    .map((op) => [op, client[op]?.bind(client)]);
  return Object.fromEntries(kept);
}
