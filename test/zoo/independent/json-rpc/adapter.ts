import type { ClientUnderTest } from '#kit';
import type { Server } from './lib/client.js';

type Connection = Awaited<ReturnType<ClientUnderTest['connect']>>;
type Design = new (
  server: Server,
  neighbours: readonly Server[],
) => Connection & { open(): Promise<void> };
export type Traits = Pick<ClientUnderTest, 'lists' | 'neighbours'>;

export function adapter(name: string, Design: Design, traits: Traits = {}) {
  const create = (): ClientUnderTest => ({
    name,
    ...traits,
    async connect(server, neighbours) {
      const client = new Design(server, neighbours ?? []);
      await client.open();
      return {
        list: client.list.bind(client),
        close: client.close.bind(client),
        ...(client.call && { call: client.call.bind(client) }),
        ...(client.refresh && { refresh: client.refresh.bind(client) }),
        ...(client.peek && { peek: client.peek.bind(client) }),
        ...(client.page && { page: client.page.bind(client) }),
      };
    },
  });
  return { name, create };
}
