import { Ajv2020 } from 'ajv/dist/2020.js';
import type { ClientUnderTest } from '#kit';

export interface Habits {
  /** Wraps each request for a page. `walks` counts from 1. */
  fetch?(send: () => Promise<any>): Promise<any>;
  /** Whether to end the walk after this page, although it has a cursor. */
  stops?(state: { pages: number; walks: number; tools: any[] }): boolean;
  /** Wraps the taking up of `list_changed`. */
  changed?(reload: () => void): void;
  schema?(schema: any): any;
  sharesIds?: true;
  spreads?: true;
}

async function connect(server, habits: Habits) {
  const transport = server.transport();
  const pending = new Map();
  let [id, epoch, walks] = [0, 0, 0];
  let listed: { tools: any[]; epoch: number } | undefined;
  let visible = 0;
  transport.onmessage = ({ id: to, method, result, error }) => {
    if (method) {
      const now = ++epoch;
      (habits.changed ?? ((reload) => reload()))(() => (visible = now));
    } else if (error) pending.get(to)?.reject(new Error(error.message));
    else pending.get(to)?.resolve(result);
  };
  transport.onclose = () => pending.forEach(({ reject }) => reject(new Error('closed')));
  const request = (method, params) =>
    new Promise<any>((resolve, reject) => {
      pending.set(++id, { resolve, reject });
      transport.send({ jsonrpc: '2.0', id, method, params }).catch(reject);
    });
  const { capabilities } = await request('initialize', { protocolVersion: '2025-11-25' });
  await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });

  async function walk() {
    const start = epoch;
    const tools: any[] = [];
    walks++;
    for (let pages = 1, cursor; capabilities.tools; pages++) {
      const send = () => request('tools/list', { cursor });
      const page = await (habits.fetch?.(send) ?? send());
      if (!Array.isArray(page.tools) && !habits.spreads) throw new Error('malformed');
      tools.push(...page.tools);
      cursor = page.nextCursor ?? undefined;
      if (cursor === undefined || habits.stops?.({ pages, walks, tools })) break;
      if (pages > 1200 && !habits.stops) throw new Error('no end');
    }
    if (start !== epoch) throw new Error('changed');
    const names = tools.flatMap(({ name }) => name ?? []);
    if (new Set(names).size < names.length) throw new Error('twice');
    return (listed = { tools, epoch: start }).tools;
  }

  const byId = new Map();
  function validatorOf({ $schema: _dialect, ...schema }) {
    const key = habits.sharesIds && schema.$id ? schema.$id : JSON.stringify(schema);
    const cache = habits.sharesIds && schema.$id ? byId : compiled;
    const own = habits.schema?.(schema) ?? schema;
    const name = `${key} ${cache === compiled && JSON.stringify(own)}`;
    if (!cache.has(name))
      cache.set(
        name,
        new Ajv2020({ strict: false, validateSchema: false, meta: false }).compile(own),
      );
    return cache.get(name);
  }

  return {
    list: async () => (listed && listed.epoch >= visible ? listed.tools : walk()),
    refresh: walk,
    async call(name, args) {
      const { outputSchema, execution } = listed!.tools.find((tool) => tool.name === name);
      if (execution) throw new Error('no tasks');
      const result = await request('tools/call', { name, arguments: args });
      if (outputSchema && !result.isError && !validatorOf(outputSchema)(result.structuredContent))
        throw new Error('invalid');
    },
    close: () => transport.close(),
  };
}

const compiled = new Map();

/** A right client in memory, but for its habits. */
export const smallClient = (habits: Habits = {}): ClientUnderTest => ({
  name: 'small',
  connect: (server) => connect(server, habits),
});
