import type { ClientUnderTest } from '#kit';
import type { Naming } from './core/naming.js';
import type { Item, Kind, Manager, Server } from './core/types.js';

type Start = (server: Server) => Promise<Manager & { peek?(): Item[] }>;

/** A host with one server. */
export const single = (name: string, start: Start, lists: Kind[] = ['tools']): ClientUnderTest => ({
  name,
  lists,
  async connect(server) {
    const manager = await start(server);
    return {
      list: (kind) => manager.list(kind),
      refresh: (kind) => manager.refresh(kind),
      call: (tool, args) => manager.call(tool, args),
      close: () => manager.close(),
      ...(manager.peek && { peek: () => manager.peek!() }),
    };
  },
});

/** A host that offers the tools of several servers as one list, and says when one is missing. */
export const joined = (
  name: string,
  neighbours: number,
  naming: Naming,
  start: Start,
): ClientUnderTest => ({
  name,
  neighbours,
  async connect(server, others) {
    const members = [server, ...others].map(start);
    await Promise.allSettled(members);
    const routes = new Map<string, { manager: Manager; tool: string }>();
    const each = <T>(action: (manager: Manager, index: number) => Promise<T>) =>
      Promise.allSettled(members.map(async (member, index) => action(await member, index)));
    return {
      async list() {
        const results = await each(async (manager, index) =>
          (await manager.list('tools')).map((tool) => {
            const alias = naming(index, tool.name);
            routes.set(alias, { manager, tool: tool.name });
            return { ...tool, name: alias };
          }),
        );
        const entries = results.flatMap((result) =>
          result.status === 'fulfilled' ? result.value : [],
        );
        return results.some(({ status }) => status === 'rejected')
          ? { entries, incomplete: true }
          : entries;
      },
      async refresh() {
        for (const result of await each((manager) => manager.refresh('tools')))
          if (result.status === 'rejected') throw result.reason;
      },
      async call(alias, args) {
        const route = routes.get(alias);
        if (!route) throw new Error(`unknown tool ${alias}`);
        return route.manager.call(route.tool, args);
      },
      close: async () => {
        await each((manager) => manager.close());
      },
    };
  },
});
