import type { Entry, Transport } from 'pagewalk';

type Reply = { id?: number; result?: Record<string, unknown>; error?: { message: string } };

/** As little of a client as can be, so that what is measured is the server. */
export class BareClient {
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private nextId = 0;

  constructor(private readonly transport: Transport) {
    transport.onmessage = (reply: Reply) => this.waiting.get(reply.id ?? -1)?.(reply);
  }

  async connect(): Promise<this> {
    await this.transport.start();
    const clientInfo = { name: 'bare', version: '1' };
    await this.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo,
    });
    await this.transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return this;
  }

  async list(): Promise<Entry[]> {
    const tools: Entry[] = [];
    let cursor: unknown;
    do {
      const page = await this.request('tools/list', cursor === undefined ? {} : { cursor });
      tools.push(...(page.tools as Entry[]));
      cursor = page.nextCursor;
    } while (cursor !== undefined);
    return tools;
  }

  call(name: string, args: object = {}): Promise<Record<string, unknown>> {
    return this.request('tools/call', { name, arguments: args });
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private request(method: string, params: object): Promise<Record<string, unknown>> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ result, error }) => {
        this.waiting.delete(id);
        if (result) resolve(result);
        else reject(new Error(error?.message));
      });
      void this.transport.send({ jsonrpc: '2.0', id, method, params });
    });
  }
}

/** Connects, walks, calls each tool once and closes. */
export async function walkAndCall(transport: Transport): Promise<void> {
  const client = await new BareClient(transport).connect();
  for (const { name } of await client.list()) await client.call(name);
  await client.close();
}

/** A right client for made-up tools, whose schema it checks by hand. */
export const bareAdapter = {
  name: 'bare',
  async connect(server: { transport(): Transport }) {
    const client = await new BareClient(server.transport()).connect();
    const rejection = new Error('The result breaks the schema');
    return {
      list: async () =>
        (await client.list()).map(({ name, description }) => ({ name, description })),
      async call(name: string, args: object) {
        const { structuredContent = {} } = await client.call(name, args);
        const { value, tool = name, ...rest } = structuredContent as Record<string, unknown>;
        if (!Number.isInteger(value) || tool !== name || Object.keys(rest).length > 0)
          throw rejection;
      },
      close: () => client.close(),
    };
  },
};
