import { Client } from '@modelcontextprotocol/client';
import type { ClientUnderTest } from 'pagewalk';

export default {
  name: 'my client',
  async connect(server) {
    const client = new Client({ name: 'my-client', version: '1.0.0' });
    await client.connect(server.transport());
    return {
      list: async () => (await client.listTools()).tools,
      call: (name, args) => client.callTool({ name, arguments: args }),
      close: () => client.close(),
    };
  },
} satisfies ClientUnderTest;
